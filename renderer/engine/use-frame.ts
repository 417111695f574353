import { useEffect, useState } from 'react';
import type { Frame } from '../../shared/dashboard/core.ts';
import { useEngine, useEngineState } from './context.tsx';

/** The live picture of an app's screen, for as long as the calling component is shown. */
export function useFrame(app: string | undefined): Frame | undefined {
  const { link } = useEngine();
  const session = useEngineState((state) => state.session);
  const [frame, setFrame] = useState<Frame>();
  useEffect(() => {
    if (!session) return undefined;
    // A request fails only when the connection drops, and the next session asks again.
    const watch = (watched?: string) => void link.request('frames.watch', { app: watched }).catch(() => {});
    const stop = link.on('frame', setFrame);
    watch(app);
    return () => {
      stop();
      watch();
    };
  }, [link, session, app]);
  return frame?.app === app ? frame : undefined;
}
