import { contains, type Point } from '../../../../shared/geometry.ts';
import type { TouchPhase } from '../../run/protocol.ts';
import { localPoint, screenRect } from '../../ui/geometry.ts';
import type { Ui } from '../../ui/ui.ts';
import type { View } from '../../ui/view.ts';

export const STATE = { undetermined: 0, failed: 1, began: 2, cancelled: 3, active: 4, end: 5 };
const TOUCH_TYPE = { down: 1, move: 2, up: 3, cancel: 4 };
const ACTION = { worklet: 1, animatedEvent: 2 };
/** Velocity is measured over this much of the latest movement. */
const VELOCITY_WINDOW_MS = 100;

/** A gesture's settings: numbers such as `minDist`, and these. */
export type Config = Partial<
  Record<`${'min' | 'max' | 'active' | 'fail' | 'activate' | 'numberOf'}${string}` | 'direction', number>
> & {
  enabled?: boolean;
  needsPointerData?: boolean;
  manualActivation?: boolean;
  shouldCancelWhenOutside?: boolean;
  waitFor?: number[];
  simultaneousHandlers?: number[];
};

/** When one kind of gesture activates or fails, and what its events carry. */
export type Recognizer = Partial<Record<TouchPhase, (handler: Handler) => void>> & {
  fields?(handler: Handler): object;
  /** It decides for itself what the last finger's lifting means. */
  outlastsFingers?: boolean;
};

/** Settles a handler's claim to the gesture against the others'. */
export interface Arbiter {
  claim(handler: Handler): void;
  finished(handler: Handler): void;
}

/** One gesture handler, following the fingers that are on its view. */
export class Handler {
  state = STATE.undetermined;
  viewTag = 0;
  actionType = 0;
  view?: View;
  readonly fingers = new Map<number, Point>();
  centre: Point = { x: 0, y: 0 };
  translation: Point = { x: 0, y: 0 };
  /** The distance and angle between the first two fingers, when the second landed. */
  firstSpan?: { length: number; angle: number };
  taps = 0;
  beganAt = 0;
  /** Its fingers have lifted while it waits for another handler to fail. */
  isWaiting = false;
  #trail: (Point & { time: number })[] = [];
  #timer = 0;

  constructor(
    readonly tag: number,
    readonly recognizer: Recognizer,
    public config: Config,
    readonly ui: Ui,
    private readonly arbiter: Arbiter,
  ) {}

  get isLive(): boolean {
    return this.state === STATE.began || this.state === STATE.active;
  }

  get distance(): number {
    return Math.hypot(this.translation.x, this.translation.y);
  }

  /** In dp a second. */
  get velocity(): Point {
    const [first] = this.#trail;
    const seconds = (performance.now() - (first?.time ?? 0)) / 1000;
    return first && seconds
      ? { x: (this.translation.x - first.x) / seconds, y: (this.translation.y - first.y) / seconds }
      : { x: 0, y: 0 };
  }

  get span(): { length: number; angle: number } | undefined {
    const [a, b] = this.fingers.values();
    return a && b && { length: Math.hypot(b.x - a.x, b.y - a.y), angle: Math.atan2(b.y - a.y, b.x - a.x) };
  }

  handle(phase: TouchPhase, finger: number, at: Point): void {
    const begins = phase === 'down' && this.state === STATE.undetermined;
    if (!begins && !this.isLive) return;
    if (begins) Object.assign(this, { taps: 0, beganAt: performance.now(), firstSpan: undefined, isWaiting: false });
    this.#track(phase, finger, at);
    if (this.config.needsPointerData) this.#sendTouches(phase, finger);
    if (begins) this.become(STATE.began);
    if (phase === 'cancel' || (this.config.shouldCancelWhenOutside && !this.#isInside)) return this.fail();
    this.recognizer[phase]?.(this);
    if (phase === 'move' && this.state === STATE.active) this.#send('Event', this.#fields());
    if (phase !== 'up') return;
    if (this.fingers.size === 1 && !this.recognizer.outlastsFingers && !this.isWaiting) this.finish();
    this.fingers.delete(finger);
    this.centre = this.#middle() ?? this.centre;
  }

  activate = (): void => {
    if (this.state === STATE.began && !this.config.manualActivation) this.arbiter.claim(this);
  };

  fail = (): void => {
    if (this.isLive) this.become(this.state === STATE.active ? STATE.cancelled : STATE.failed);
  };

  finish(): void {
    if (this.state === STATE.active) this.become(STATE.end);
    else this.fail();
  }

  /** Replaces the timer that was set before. */
  after(ms: number, task: () => void): void {
    this.ui.js.cancel(this.#timer);
    this.#timer = this.ui.js.schedule(task, ms);
  }

  become(state: number): void {
    const oldState = this.state;
    this.state = state;
    if (state !== STATE.began) this.ui.js.cancel(this.#timer);
    this.#send('StateChange', { oldState, ...this.#fields() });
    if (!this.isLive) this.arbiter.finished(this);
  }

  get #isInside(): boolean {
    return Boolean(this.view && contains(screenRect(this.view), this.centre));
  }

  #middle(): Point | undefined {
    const points = [...this.fingers.values()];
    const mean = (axis: 'x' | 'y') => points.reduce((sum, point) => sum + point[axis], 0) / points.length;
    return points.length ? { x: mean('x'), y: mean('y') } : undefined;
  }

  #track(phase: TouchPhase, finger: number, at: Point): void {
    const before = this.centre;
    if (phase === 'down' && !this.fingers.size) [this.translation, this.#trail] = [{ x: 0, y: 0 }, []];
    this.fingers.set(finger, at);
    this.centre = this.#middle() ?? at;
    this.firstSpan ??= this.span;
    if (phase !== 'down')
      this.translation = {
        x: this.translation.x + this.centre.x - before.x,
        y: this.translation.y + this.centre.y - before.y,
      };
    const time = performance.now();
    this.#trail = [
      ...this.#trail.filter((sample) => time - sample.time < VELOCITY_WINDOW_MS),
      { ...this.translation, time },
    ];
  }

  #position(at: Point) {
    return { ...(this.view ? localPoint(this.view, at) : at), absoluteX: at.x, absoluteY: at.y };
  }

  #fields(): object {
    return { ...this.#position(this.centre), pointerInside: this.#isInside, ...this.recognizer.fields?.(this) };
  }

  #sendTouches(phase: TouchPhase, finger: number): void {
    const allTouches = [...this.fingers].map(([id, at]) => ({ id, ...this.#position(at) }));
    const numberOfTouches = allTouches.length - Number(phase === 'up' || phase === 'cancel');
    this.#send('Event', {
      eventType: TOUCH_TYPE[phase],
      changedTouches: allTouches.filter(({ id }) => id === finger),
      allTouches,
      numberOfTouches,
    });
  }

  #send(kind: 'Event' | 'StateChange', fields: object): void {
    const { ui, view, actionType } = this;
    const event = {
      handlerTag: this.tag,
      state: this.state,
      numberOfPointers: this.fingers.size,
      pointerType: 0,
      ...fields,
    };
    if (!view) return;
    if (actionType === ACTION.worklet || (actionType === ACTION.animatedEvent && kind === 'Event'))
      ui.emit('event', view.family, `topGestureHandler${kind}`, event);
    else ui.js.emit(`onGestureHandler${kind}`, event);
  }
}
