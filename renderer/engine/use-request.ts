import { useCallback, useEffect, useState } from 'react';
import type { MethodName, ParamsOf, ResultOf } from '../../shared/dashboard/protocol.ts';
import { useEngine, useEngineState } from './context.tsx';

interface Answer<Name extends MethodName> {
  data?: ResultOf<Name>;
  error?: string;
}

/** Asks the engine, and again when `params` or `version` change or the page reconnects. The last answer stays meanwhile. */
export function useRequest<Name extends MethodName>(
  method: Name,
  params: ParamsOf<Name>,
  version?: unknown,
): Answer<Name> & { reload: () => void } {
  const { link } = useEngine();
  const session = useEngineState((state) => state.session);
  const [answer, setAnswer] = useState<Answer<Name>>({});
  const [round, setRound] = useState(0);
  const json = JSON.stringify({ params });
  useEffect(() => {
    if (!session) return undefined;
    let isCurrent = true;
    link.request(method, (JSON.parse(json) as { params: ParamsOf<Name> }).params).then(
      (data) => isCurrent && setAnswer({ data }),
      ({ message }: Error) => isCurrent && setAnswer({ error: message }),
    );
    return () => void (isCurrent = false);
  }, [link, session, method, json, round, version]);
  return { ...answer, reload: useCallback(() => setRound((count) => count + 1), []) };
}
