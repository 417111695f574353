import { useEffect, useState } from 'react';
import type { ResultImage } from '../../shared/tools.ts';
import { useEngine, useEngineState } from './context.tsx';

export const dataUrl = ({ mimeType, base64 }: ResultImage): string => `data:${mimeType};base64,${base64}`;

/** The address of a still or of a result's picture. The previous one stays while the next loads. */
export function useImage(id: string): string | undefined {
  const { link } = useEngine();
  const session = useEngineState((state) => state.session);
  const trace = useEngineState((state) => state.trace);
  const [loaded, setLoaded] = useState<ResultImage>();
  useEffect(() => {
    if (trace || !session) return undefined;
    let isCurrent = true;
    // A request fails only when the connection drops, and the next session asks again.
    link.request('film.image', { id }).then(
      (image) => isCurrent && setLoaded(image),
      () => {},
    );
    return () => void (isCurrent = false);
  }, [link, session, trace, id]);
  const image = trace ? trace.images[id] : loaded;
  return image && dataUrl(image);
}
