import type { ScreenSnapshot } from '../../../shared/screen.ts';
import type { Call } from '../../base/call.ts';
import { isToolError } from '../../base/expected-errors.ts';
import { ignoring } from '../../base/faults.ts';
import type { Capture } from '../../imaging/picture.ts';
import type { Ocr } from '../../imaging/ocr.ts';
import type { App } from '../app.ts';
import { Space } from '../screen/space.ts';
import type { Texts } from './secret-boxes.ts';

/** A tree that was read this recently stands for the screen before a capture. */
const FRESH_MS = 2000;
/** OCR misreads a letter or two of a key, which the vault then does not know. */
const GENERATED = /(?=\S*\d)(?=\S*[a-z])\S{16,}/i;

/** The texts on a screen that no runtime describes: from the system's tree, or else from the pixels. */
export class SystemTexts {
  #last?: { texts: Texts; time: number };

  constructor(
    private readonly app: App,
    private readonly ocr: Ocr,
  ) {}

  /** The tree is slow to read, so a read that a tool has just made is used again. */
  get fresh(): Texts | undefined {
    return this.#last && performance.now() - this.#last.time < FRESH_MS ? this.#last.texts : undefined;
  }

  note({ size, elements }: ScreenSnapshot): void {
    const clip = { x: 0, y: 0, ...size };
    const texts = { size, texts: elements.map((element) => ({ ...element, clip })), isOnlyVisible: true };
    this.#last = elements.length ? { texts, time: performance.now() } : undefined;
  }

  /** Undefined when the device has no tree, cannot read it now, or finds nothing in it. */
  async readTree(call: Call): Promise<Texts | undefined> {
    const snapshot = await this.app.device?.accessibility?.read(call).catch(ignoring(isToolError));
    if (!snapshot) return undefined;
    this.note({ ...snapshot, elements: this.app.secretFields.mark(snapshot.elements) });
    return this.fresh;
  }

  async readPixels(capture: Capture, call: Call): Promise<Texts> {
    const lines = await this.ocr.read({ ...capture, covers: 0 }, call);
    const space = await Space.of(this.app, call);
    const size = space.sizeInPoints;
    return {
      size,
      texts: lines.map(({ text, frame }, at) => ({
        key: String(at),
        kind: 'text',
        label: text,
        frame: space.rectToPoints(frame),
        clip: { x: 0, y: 0, ...size },
        ...(GENERATED.test(text) && { value: text, secure: true, revealed: true }),
      })),
    };
  }
}
