import { EventEmitter } from 'node:events';
import type { Frame } from '../../../shared/dashboard/core.ts';
import type { App } from '../../apps/app.ts';
import { Space } from '../../apps/screen/space.ts';
import { Call } from '../../base/call.ts';
import { toPicture } from '../../imaging/picture.ts';
import type { Film } from './film.ts';

const FRAME_SIDE_PX = 1200;
const FRAME_TIMEOUT_MS = 10_000;
/** An animation would otherwise push the stills of calls out of the film. */
const IDLE_STILL_INTERVAL_MS = 5000;
/** A device that is slower than the agent is not asked for more. */
const MAX_PENDING = 2;
/** An older frame is no proof of what the screen showed when a call began. */
const MAX_BEFORE_AGE_MS = 3000;
/** An action has the device to itself for this long. The live view goes on through a slower one. */
const QUICK_ACTION_MS = 2000;

interface Subject {
  /** When the running action began. */
  actingSince?: number;
  pending: number;
  /** The newest capture, unless an action has run since it began. */
  current?: { began: number; frame: Promise<Frame | undefined> };
}

/** Takes pictures of screens between actions. No call ever waits for one. */
export class Camera extends EventEmitter<{ frame: [Frame] }> implements Disposable {
  readonly #subjects = new WeakMap<App, Subject>();
  readonly #pending = new Set<Promise<unknown>>();
  readonly #closed = new AbortController();
  readonly #recorders = new Set<{ isKeen: () => boolean }>();

  constructor(private readonly film: Film) {
    super();
    this.setMaxListeners(0);
  }

  /** Has the screen taken after every action, until the result is disposed. A recorder that falls behind says so with `isKeen`. */
  record(isKeen = () => true): Disposable {
    const recorder = { isKeen };
    this.#recorders.add(recorder);
    return { [Symbol.dispose]: () => void this.#recorders.delete(recorder) };
  }

  /** Brackets one action. */
  around(app: App, callId: string): Disposable {
    const subject = this.#subjectOf(app);
    const keep = (side: 'before' | 'after') => (frame?: Frame) => frame && this.film.keep(frame, { side, callId });
    if (subject.current && Date.now() - subject.current.began < MAX_BEFORE_AGE_MS)
      void subject.current.frame.then(keep('before'));
    subject.current = undefined;
    subject.actingSince = Date.now();
    return {
      [Symbol.dispose]: () => {
        subject.actingSince = subject.current = undefined;
        if ([...this.#recorders].some(({ isKeen }) => isKeen()) && subject.pending < MAX_PENDING)
          void this.#capture(app).then(keep('after'));
      },
    };
  }

  /** Takes a frame for the live view, unless the device is busy or one was taken within `freshMs`. */
  async glance(app: App, freshMs = 0): Promise<Frame | undefined> {
    const { actingSince = 0, pending, current } = this.#subjectOf(app);
    if (Date.now() - actingSince < QUICK_ACTION_MS || pending || (current && Date.now() - current.began < freshMs))
      return current?.frame;
    const frame = await this.#capture(app);
    if (frame && frame.time - (this.film.newest(app.id)?.time ?? 0) > IDLE_STILL_INTERVAL_MS) this.film.keep(frame);
    return frame;
  }

  /** Resolves once the pictures that are being taken are in the film. */
  async developed(): Promise<void> {
    await Promise.all(this.#pending);
  }

  [Symbol.dispose](): void {
    this.#closed.abort();
  }

  #subjectOf(app: App): Subject {
    const subject = this.#subjects.get(app) ?? { pending: 0 };
    this.#subjects.set(app, subject);
    return subject;
  }

  #capture(app: App): Promise<Frame | undefined> {
    const subject = this.#subjectOf(app);
    subject.pending++;
    const frame = this.#take(app)
      // The views say that there is no picture, and the next round tries again.
      .catch(() => undefined)
      .then((taken) => {
        subject.pending--;
        this.#pending.delete(frame);
        if (taken) this.emit('frame', taken);
        return taken;
      });
    this.#pending.add(frame);
    subject.current = { began: Date.now(), frame };
    return frame;
  }

  async #take(app: App): Promise<Frame | undefined> {
    if (!app.device) return undefined;
    const time = Date.now();
    using call = new Call(FRAME_TIMEOUT_MS, this.#closed.signal);
    const { jpeg } = await toPicture(await app.device.screenshot(call), FRAME_SIDE_PX);
    return { app: app.id, time, jpegBase64: jpeg.toString('base64'), space: (await Space.of(app, call)).size };
  }
}
