import { contains, type Point } from '../../../shared/geometry.ts';
import type { TouchPhase } from '../run/protocol.ts';
import { velocityOf, type TimedPoint } from './fling.ts';
import { hitTest, localPoint } from './geometry.ts';
import { tapKeyboard } from './keyboard.ts';
import type { Ui } from './ui.ts';
import { ancestry, type View } from './view.ts';
import { ScrollDrag } from './widgets/scroll.ts';
import { pageOrigin } from './windows.ts';

export const TOUCH_SLOP = 8;
const EVENTS = { down: 'topTouchStart', move: 'topTouchMove', up: 'topTouchEnd', cancel: 'topTouchCancel' };

/** From the first finger down to the last one up. As on Android, every finger goes to the first one's view. */
interface Gesture {
  target: View;
  start: Point;
  trail: TimedPoint[];
  isTap: boolean;
  /** Native code has the gesture, and JS has been told that its touches are cancelled. */
  isTaken: boolean;
  drag?: ScrollDrag;
}

/** The fingers on the glass, turned into the Fabric events that Android would send. Points are in dp. */
export class Touches {
  /** Set while a JS responder forbids native views to take the gesture. */
  nativeGesturesBlocked = false;
  readonly #fingers = new Map<number, Point>();
  #gesture?: Gesture;
  #onKeyboard = false;

  constructor(private readonly ui: Ui) {}

  handle(phase: TouchPhase, finger: number, point: Point & { timeMs?: number }): void {
    const at = { timeMs: performance.now(), ...point };
    const { ui } = this;
    const before = this.#fingers.get(finger);
    // A finger that lands twice lost its `up`.
    if (phase === 'down' && before) this.handle('cancel', finger, before);
    if (phase !== 'down' && !before) return;
    if (phase === 'move' && before?.x === at.x && before.y === at.y) return;
    if (phase === 'down' && !this.#fingers.size) this.#begin(at);
    this.#fingers.set(finger, at);
    if (this.#onKeyboard && phase === 'up') tapKeyboard(ui, at);
    if (this.#gesture) this.#follow(this.#gesture, phase, finger, at);
    if (phase === 'up' || phase === 'cancel') this.#fingers.delete(finger);
  }

  /** Ends the gesture for JS and for scroll views, because a native recognizer has it. */
  take(): void {
    const gesture = this.#gesture;
    if (!gesture || gesture.isTaken) return;
    gesture.isTaken = true;
    gesture.isTap = false;
    this.#send(gesture, 'cancel', [...this.#fingers.keys()]);
  }

  get isScrolling(): boolean {
    return Boolean(this.#gesture?.drag);
  }

  #begin(start: Point): void {
    const { ui } = this;
    const window = ui.windows().at(-1);
    this.#onKeyboard = ui.focus.keyboardShown && contains(ui.handset.keyboard, start);
    const target = window && !this.#onKeyboard && hitTest(window, start);
    // A finger that lands on a gliding list stops it, and presses nothing in it.
    const gliding = ancestry(target || undefined).find(({ state }) => state.stopFling);
    gliding?.state.stopFling?.();
    this.#gesture = target ? { target: gliding ?? target, start, trail: [], isTap: true, isTaken: false } : undefined;
  }

  #follow(gesture: Gesture, phase: TouchPhase, finger: number, at: TimedPoint): void {
    const { ui } = this;
    if (phase === 'down' || phase === 'move') gesture.trail.push(at);
    const target = gesture.target.family.view ?? gesture.target;
    const delta = { x: at.x - gesture.start.x, y: at.y - gesture.start.y };
    const isAlone = this.#fingers.size === 1;
    const hasMoved = Math.max(Math.abs(delta.x), Math.abs(delta.y)) > TOUCH_SLOP;
    if (hasMoved || !isAlone) gesture.isTap = false;
    if (phase === 'down' && !gesture.isTaken) this.#send(gesture, phase, [finger]);
    ui.emit('touch', phase, finger, at, target);
    for (const view of ancestry(target)) view.widget.touched?.(ui, view, { phase, target, at, delta });
    if (phase === 'move' && hasMoved && isAlone && !gesture.isTaken && !this.nativeGesturesBlocked) {
      gesture.drag = ScrollDrag.begin(ui, target, delta);
      if (gesture.drag) this.take();
    }
    if (phase !== 'down' && !gesture.isTaken) this.#send(gesture, phase, [finger]);
    if (isAlone && phase === 'move') gesture.drag?.move(delta);
    else if (isAlone && phase !== 'down')
      gesture.drag?.end(delta, velocityOf(phase === 'up' ? gesture.trail : [], at.timeMs));
    if (phase !== 'up' || !gesture.isTap) return;
    const control = ancestry(target).find((view) => view.widget.tapped);
    control?.widget.tapped?.(ui, control, at);
  }

  #send({ target }: Gesture, phase: TouchPhase, changed: number[]): void {
    const box = ancestry(target).find((view) => view.laidOut) ?? target;
    const origin = pageOrigin(box);
    const all = [...this.#fingers].map(([identifier, at]) => {
      const local = localPoint(box, at);
      return {
        identifier,
        target: target.family.tag,
        pageX: at.x - origin.x,
        pageY: at.y - origin.y,
        locationX: local.x,
        locationY: local.y,
        timestamp: performance.now(),
      };
    });
    const changedTouches = all.filter(({ identifier }) => changed.includes(identifier));
    const touches = phase === 'up' || phase === 'cancel' ? all.filter((touch) => !changedTouches.includes(touch)) : all;
    this.ui.send(target, EVENTS[phase], { ...changedTouches[0], changedTouches, touches });
  }
}
