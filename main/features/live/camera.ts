import { EventEmitter } from 'node:events';
import type { Frame } from '../../../shared/dashboard/live.ts';
import type { App } from '../../apps/app.ts';
import { Space } from '../../apps/screen/space.ts';
import { Call } from '../../base/call.ts';
import { isAborted, isToolError } from '../../base/expected-errors.ts';
import { ignoring } from '../../base/faults.ts';
import { toPicture } from '../../imaging/picture.ts';
import type { Film } from './film.ts';

const FRAME_SIDE_PX = 1200;
const FRAME_TIMEOUT_MS = 15_000;
/** Nobody waits for a frame, so a busy app is waited for. Asking the system instead would occupy the device. */
const PATIENCE_MS = 3000;
/** An animation would otherwise push the stills of calls out of the film. */
const IDLE_STILL_INTERVAL_MS = 5000;
/** A device that is slower than the agent is not asked for more. */
const MAX_PENDING = 2;
/** An older frame is no proof of what the screen showed when a call began. */
const MAX_BEFORE_AGE_MS = 3000;
/** An action has the device to itself for this long. The live view goes on through a slower one. */
const QUICK_ACTION_MS = 2000;
/** A capture occupies the device, and would slow an action that follows at once. So it waits for a lull of this length. */
const LULL_MS = 120;
/** Actions with no lull between them get a picture this often. */
const BURST_FRAME_MS = 1500;

export interface Recorder {
  /** Wants the screen after every action, though that slows actions that come back to back. */
  everyScreen: boolean;
  /** True while its page is too far behind to receive another picture. */
  isBehind?(): boolean;
}

interface Subject {
  /** When the running action began. */
  actingSince?: number;
  pending: number;
  lastCaptureAt: number;
  /** The newest capture, unless an action has run since it began. */
  current?: { began: number; ended?: number; frame: Promise<Frame | undefined> };
}

/** Takes pictures of screens between actions. No call ever waits for one. */
export class Camera extends EventEmitter<{ frame: [Frame] }> implements Disposable {
  readonly #subjects = new WeakMap<App, Subject>();
  readonly #pending = new Set<Promise<unknown>>();
  readonly #closed = new AbortController();
  readonly #recorders = new Set<Recorder>();
  /** The pictures that wait for a lull. */
  readonly #due = new Map<App, { timer: NodeJS.Timeout; take(): void }>();

  constructor(private readonly film: Film) {
    super();
    this.setMaxListeners(0);
  }

  /** Has the screen taken after actions, until the result is disposed. */
  record(recorder: Recorder): Disposable {
    this.#recorders.add(recorder);
    return { [Symbol.dispose]: () => void this.#recorders.delete(recorder) };
  }

  /** Call it when an action begins, and dispose the result when it ends. It keeps the screens before and after. */
  around(app: App, callId: string): Disposable {
    const subject = this.#subjectOf(app);
    const keep = (side: 'before' | 'after') => (frame?: Frame) => frame && this.film.keep(frame, { side, callId });
    const { frame, ended = Date.now() } = subject.current ?? {};
    if (frame && Date.now() - ended < MAX_BEFORE_AGE_MS) void frame.then(keep('before'));
    subject.current = undefined;
    subject.actingSince = Date.now();
    this.#dropDue(app);
    const take = () => {
      this.#dropDue(app);
      if (subject.pending < MAX_PENDING) void this.#capture(app).then(keep('after'));
    };
    return {
      [Symbol.dispose]: () => {
        subject.actingSince = subject.current = undefined;
        this.#dropDue(app);
        const recorders = [...this.#recorders].filter((recorder) => !recorder.isBehind?.());
        if (!recorders.length) return;
        if (recorders.some(({ everyScreen }) => everyScreen) || Date.now() - subject.lastCaptureAt > BURST_FRAME_MS)
          take();
        else this.#due.set(app, { timer: setTimeout(take, LULL_MS).unref(), take });
      },
    };
  }

  /** Takes a frame for the live view, unless the device is busy or one was taken within `freshMs`. */
  async liveFrame(app: App, freshMs = 0): Promise<Frame | undefined> {
    const { actingSince = 0, pending, current } = this.#subjectOf(app);
    const isBusy = Date.now() - actingSince < QUICK_ACTION_MS || pending > 0 || this.#due.has(app);
    if (isBusy || (current && Date.now() - current.began < freshMs)) return current?.frame;
    const frame = await this.#capture(app);
    if (frame && frame.time - (this.film.newest(app.id)?.time ?? 0) > IDLE_STILL_INTERVAL_MS) this.film.keep(frame);
    return frame;
  }

  /** Resolves once the pictures that are due or being taken are in the film. */
  async flush(): Promise<void> {
    for (const due of this.#due.values()) due.take();
    await Promise.all(this.#pending);
  }

  [Symbol.dispose](): void {
    this.#closed.abort();
  }

  #dropDue(app: App): void {
    clearTimeout(this.#due.get(app)?.timer);
    this.#due.delete(app);
  }

  #subjectOf(app: App): Subject {
    const subject = this.#subjects.get(app) ?? { pending: 0, lastCaptureAt: 0 };
    this.#subjects.set(app, subject);
    return subject;
  }

  #capture(app: App): Promise<Frame | undefined> {
    const subject = this.#subjectOf(app);
    subject.pending++;
    subject.lastCaptureAt = Date.now();
    const frame = this.#take(app)
      // The views say that there is no picture, and the next round tries again.
      .catch(ignoring(isToolError, isAborted))
      .then((taken) => {
        subject.pending--;
        if (subject.current?.frame === frame) subject.current.ended = Date.now();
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
    const { jpeg } = await toPicture(await app.pictures.take(call, { patienceMs: PATIENCE_MS }), FRAME_SIDE_PX);
    return { app: app.id, time, jpegBase64: jpeg.toString('base64'), space: (await Space.of(app, call)).size };
  }
}
