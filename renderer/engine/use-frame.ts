import { useEffect, useState } from 'react';
import type { Frame } from '../../shared/dashboard/live.ts';
import { useEngine, useEngineState } from './context.tsx';
import { useVisible } from './use-visible.ts';

/** The live picture of an app's screen, for as long as the calling component is shown. */
export function useFrame(app: string | undefined): Frame | undefined {
  const { link } = useEngine();
  const session = useEngineState((state) => state.session);
  const [frame, setFrame] = useState<Frame>();
  const isVisible = useVisible();
  useEffect(() => {
    if (!session || !isVisible) return undefined;
    // A request fails only when the connection drops, and the next session asks again.
    const watch = (watched?: string) => void link.request('frames.watch', { app: watched }).catch(() => {});
    const stop = link.on('frame', setFrame);
    watch(app);
    return () => {
      stop();
      watch();
    };
  }, [link, session, isVisible, app]);
  return frame?.app === app ? frame : undefined;
}
