import { useEffect, useState } from 'react';
import type { TerminalSummary } from '../../../shared/dashboard/terminals.ts';
import { useEngine, useEngineState } from '../../engine/context.tsx';

/** Every terminal, oldest first; undefined until the engine has answered. */
export function useTerminals(): TerminalSummary[] | undefined {
  const { link } = useEngine();
  const session = useEngineState((state) => state.session);
  const [terminals, setTerminals] = useState<TerminalSummary[]>();
  useEffect(() => {
    if (!session) return undefined;
    // A request fails only when the connection drops, and the next session asks again.
    link.request('terminals.list', undefined).then(setTerminals, () => {});
    return link.on('terminals', setTerminals);
  }, [link, session]);
  return terminals;
}
