import { z } from 'zod';
import type { Frame } from '../../../shared/dashboard/live.ts';
import { repeat } from '../../base/repeat.ts';
import type { Channel } from '../../server/dashboard/viewer.ts';
import type { Services } from './services.ts';

const FRAME_INTERVAL_MS = 400;

/** The live picture of one app, and the film. A device sends no event when its screen changes, so it is asked while somebody watches. */
export const framesChannel: Channel<Services> = (viewer, { apps, camera, film }) => {
  let watching = new AbortController();
  let recording: Disposable | undefined;
  viewer.onClose(() => {
    watching.abort();
    recording?.[Symbol.dispose]();
  });
  viewer.mirror('stills', film, 'changed', () => film.stills());
  viewer.handle('film.image', z.object({ id: z.string() }), ({ id }) => film.image(id));

  viewer.handle('frames.record', z.object({ on: z.boolean(), everyScreen: z.boolean().optional() }), (wanted) => {
    const { on, everyScreen = false } = wanted;
    recording?.[Symbol.dispose]();
    recording = on ? camera.record({ everyScreen, isBehind: () => viewer.isCongested }) : undefined;
  });

  viewer.handle('frames.watch', z.object({ app: z.string().optional() }), ({ app: id }) => {
    watching.abort();
    const { signal } = (watching = new AbortController());
    if (id === undefined) return;
    let shown: Frame | undefined;
    const show = (frame?: Frame) => {
      if (frame?.app !== id || signal.aborted || viewer.isCongested) return;
      if (!shown || (frame.time >= shown.time && frame.jpegBase64 !== shown.jpegBase64))
        viewer.push('frame', (shown = frame));
    };
    camera.on('frame', show);
    signal.addEventListener('abort', () => camera.off('frame', show));
    repeat(FRAME_INTERVAL_MS, signal, async () => {
      const app = apps.list().find((candidate) => candidate.id === id);
      if (app && !viewer.isCongested) show(await camera.liveFrame(app, FRAME_INTERVAL_MS));
    });
  });
};
