import { createRequire } from 'node:module';
import path from 'node:path';
import type { Worker } from 'tesseract.js';
import type { Rect } from '../../shared/geometry.ts';
import type { Call } from '../base/call.ts';
import { messageOf, ToolError } from '../base/errors.ts';
import { inkOf } from './ink.ts';
import { badImage, MAX_SIDE_PX, openCapture, type Capture, type SafeCapture } from './picture.ts';
import { loadSharp } from './sharp.ts';

/** Frames are in pixels of a delivered screenshot. */
export interface OcrText {
  text: string;
  frame: Rect;
}

export interface OcrLine extends OcrText {
  words: OcrText[];
}

const IDLE_MS = 60_000;
const MIN_CONFIDENCE = 45;
/** Words further apart than this many line heights belong to different labels. */
const LABEL_GAP = 1.6;

export function joinWords(words: OcrText[]): OcrText {
  const edge = (pick: (...values: number[]) => number, of: (frame: Rect) => number) =>
    pick(...words.map(({ frame }) => of(frame)));
  const [x, y] = [edge(Math.min, (box) => box.x), edge(Math.min, (box) => box.y)];
  return {
    text: words.map(({ text }) => text).join(' '),
    frame: {
      x,
      y,
      width: edge(Math.max, (box) => box.x + box.width) - x,
      height: edge(Math.max, (box) => box.y + box.height) - y,
    },
  };
}

async function darkOnLight(capture: Capture): Promise<Buffer> {
  const sharp = await loadSharp();
  const { data, info } = await (
    await openCapture(capture)
  )
    .removeAlpha()
    .resize(MAX_SIDE_PX, MAX_SIDE_PX, { fit: 'inside', withoutEnlargement: true })
    .greyscale()
    .raw()
    .toBuffer({ resolveWithObject: true });
  const { width, height } = info;
  return sharp(await inkOf(data, width), { raw: { width, height, channels: 1 } })
    .toColourspace('b-w')
    .png({ compressionLevel: 1 })
    .toBuffer();
}

async function startWorker(): Promise<Worker> {
  const { createWorker, OEM, PSM } = await import('tesseract.js');
  const data = path.dirname(createRequire(import.meta.url).resolve('@tesseract.js-data/eng/package.json'));
  const worker = await createWorker('eng', OEM.LSTM_ONLY, {
    langPath: path.join(data, '4.0.0_best_int'),
    cacheMethod: 'none',
    // Without a handler, a failed job is also thrown where nothing can catch it.
    errorHandler: () => {},
  });
  await worker.setParameters({
    tessedit_pageseg_mode: PSM.SPARSE_TEXT,
    user_defined_dpi: '300',
    debug_file: '/dev/null',
  });
  return worker;
}

/** Reads Latin text from pixels, offline. Its worker holds much memory, so it runs only while it is being used. */
export class Ocr implements AsyncDisposable {
  #worker?: Promise<Worker>;
  #idle?: NodeJS.Timeout;

  constructor(private readonly idleMs = IDLE_MS) {}

  get isRunning(): boolean {
    return this.#worker !== undefined;
  }

  /** Labels from top to bottom. */
  async read(capture: SafeCapture, call: Call): Promise<OcrLine[]> {
    const starting = (this.#worker ??= startWorker());
    starting.catch(() => (this.#worker = undefined));
    this.#stopAfter(call.remainingMs + this.idleMs);
    const image = await darkOnLight(capture).catch((cause: unknown) => Promise.reject(badImage(cause)));
    const { data } = await call.race(
      starting
        .then((worker) => worker.recognize(image, {}, { blocks: true, text: false }))
        .catch((cause: unknown) => {
          throw new ToolError('ocr_failed', `OCR failed: ${messageOf(cause)}`, {
            hint: 'Look at a screenshot instead.',
            cause,
          });
        }),
    );
    this.#stopAfter(this.idleMs);
    const labels: OcrText[][] = [];
    for (const line of (data.blocks ?? []).flatMap(({ paragraphs }) => paragraphs).flatMap(({ lines }) => lines)) {
      let end = -Infinity;
      for (const { text, confidence, bbox } of line.words) {
        if (confidence < MIN_CONFIDENCE || !text.trim()) continue;
        if (bbox.x0 - end > LABEL_GAP * (line.bbox.y1 - line.bbox.y0)) labels.push([]);
        labels
          .at(-1)
          ?.push({ text, frame: { x: bbox.x0, y: bbox.y0, width: bbox.x1 - bbox.x0, height: bbox.y1 - bbox.y0 } });
        end = bbox.x1;
      }
    }
    return labels
      .map((words) => ({ ...joinWords(words), words }))
      .filter(({ text }) => /[\p{L}\p{N}]/u.test(text))
      .sort((a, b) => a.frame.y - b.frame.y || a.frame.x - b.frame.x);
  }

  async [Symbol.asyncDispose](): Promise<void> {
    clearTimeout(this.#idle);
    const stopping = this.#worker;
    this.#worker = undefined;
    // One that failed to start has nothing to stop, and `read` has reported why.
    await (await stopping?.catch(() => undefined))?.terminate();
  }

  #stopAfter(delayMs: number): void {
    clearTimeout(this.#idle);
    this.#idle = setTimeout(() => void this[Symbol.asyncDispose](), delayMs).unref();
  }
}
