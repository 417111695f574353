import { EventEmitter } from 'node:events';
import type { Frame } from '../../../shared/dashboard/live.ts';
import { resultImageId, type Still } from '../../../shared/film.ts';
import type { ResultImage } from '../../../shared/tools.ts';
import { Ring } from '../../timeline/ring.ts';

const MB = 1024 * 1024;
const STILL_LIMITS = { count: 600, bytes: 48 * MB };
const RESULT_LIMITS = { count: 100, bytes: 16 * MB };

/** The kept pictures: stills of screens, and the images that calls returned. */
export class Film extends EventEmitter<{ changed: [] }> {
  readonly #stills = new Ring<{ id: string; still: Still; image: ResultImage }>(STILL_LIMITS, () => {});
  readonly #results = new Ring<{ id: string; image: ResultImage }>(RESULT_LIMITS, () => {});
  /** Each app's newest still. */
  readonly #newest = new Map<string, string>();
  #count = 0;

  constructor() {
    super();
    this.setMaxListeners(0);
  }

  stills(): Still[] {
    return this.#stills.items().map(({ still }) => still);
  }

  image(id: string): ResultImage | undefined {
    return (this.#stills.get(id) ?? this.#results.get(id))?.image;
  }

  newest(app: string): Still | undefined {
    return this.#stills.get(this.#newest.get(app) ?? '')?.still;
  }

  /** Keeps a frame, once for as long as the screen stays the same, and ties it to the call that it shows. */
  keep({ app, time, space, jpegBase64 }: Frame, mark?: { side: 'before' | 'after'; callId: string }): void {
    let kept = this.#stills.get(this.#newest.get(app) ?? '');
    if (kept?.image.base64 !== jpegBase64) {
      const id = `f${++this.#count}`;
      kept = {
        id,
        still: { id, app, time, space, before: [], after: [] },
        image: { base64: jpegBase64, mimeType: 'image/jpeg' },
      };
      this.#stills.put(kept, jpegBase64.length);
      this.#newest.set(app, id);
    } else if (!mark) return;
    if (mark) kept.still[mark.side] = [...kept.still[mark.side], mark.callId].slice(-STILL_LIMITS.count);
    this.emit('changed');
  }

  keepResult(callId: string, images: ResultImage[]): void {
    images.forEach((image, index) =>
      this.#results.put({ id: resultImageId(callId, index), image }, image.base64.length),
    );
  }
}
