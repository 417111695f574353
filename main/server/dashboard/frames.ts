import { z } from 'zod';
import { Space } from '../../apps/screen/space.ts';
import { Call } from '../../base/call.ts';
import { repeat } from '../../base/repeat.ts';
import { toPicture } from '../../imaging/picture.ts';
import type { Channel } from './viewer.ts';

const FRAME_INTERVAL_MS = 400;
const FRAME_SIDE_PX = 1200;
const FRAME_TIMEOUT_MS = 10_000;

/** The live picture of one app. A device sends no event when its screen changes, so it is asked while somebody watches. */
export const framesChannel: Channel = (viewer, { apps, timeline }) => {
  let watching = new AbortController();
  viewer.onClose(() => watching.abort());
  viewer.handle('frames.watch', z.object({ app: z.string().optional() }), ({ app: id }) => {
    watching.abort();
    const { signal } = (watching = new AbortController());
    let last: Buffer | undefined;
    repeat(FRAME_INTERVAL_MS, signal, async () => {
      const app = apps.list().find((candidate) => candidate.id === id);
      const isActing = timeline
        .list('call', { app: id })
        .some(({ status, effect }) => status === 'running' && effect === 'act');
      if (!app?.device || isActing || viewer.isCongested) return;
      using call = new Call(FRAME_TIMEOUT_MS, signal);
      const { jpeg } = await toPicture(await app.device.screenshot(call), FRAME_SIDE_PX);
      if (last?.equals(jpeg)) return;
      last = jpeg;
      viewer.push('frame', {
        app: app.id,
        time: Date.now(),
        jpegBase64: jpeg.toString('base64'),
        space: (await Space.of(app, call)).size,
      });
    });
  });
};
