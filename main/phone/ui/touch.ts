import { setImmediate as nextTurn, setTimeout as nextFrame } from 'node:timers/promises';
import type { Point } from '../../../shared/geometry.ts';
import { hitTest, screenRect } from './geometry.ts';
import type { Ui } from './ui.ts';
import { ancestry, type Family, type View } from './view.ts';

const TOUCH_SLOP = 8;
const FRAME_MS = 16;

/** One finger on the glass, turned into the Fabric events that Android would send. Points are in dp. */
class Finger {
  #moved = false;
  #drag?: { family: Family; axis: 'x' | 'y'; startOffset: number };
  readonly #origin: Point;

  constructor(
    private readonly ui: Ui,
    private readonly target: View,
    private readonly start: Point,
  ) {
    this.#origin = screenRect(ancestry(target).find((view) => view.laidOut) ?? target);
    this.#send('topTouchStart', start);
  }

  move(point: Point): void {
    const delta = { x: point.x - this.start.x, y: point.y - this.start.y };
    if (!delta.x && !delta.y) return;
    const axis = Math.abs(delta.x) > Math.abs(delta.y) ? 'x' : 'y';
    this.#moved ||= Math.abs(delta[axis]) > TOUCH_SLOP;
    if (this.#moved && !this.#drag && !this.ui.nativeGesturesBlocked) this.#offerToScroller(axis, point);
    const drag = this.#drag;
    if (!drag) this.#send('topTouchMove', point);
    else if (drag.family.view) this.ui.scrollTo(drag.family.view, drag.startOffset - delta[drag.axis]);
  }

  lift(point: Point): void {
    if (!this.#drag) this.#send('topTouchEnd', point);
    else if (this.#drag.family.view) this.ui.sendScroll(this.#drag.family.view, 'topScrollEndDrag');
    if (this.#moved) return;
    const control = ancestry(this.target).find((view) => view.widget.tapped)?.family.view;
    control?.widget.tapped?.(this.ui, control, point);
  }

  #offerToScroller(axis: 'x' | 'y', point: Point): void {
    const scroller = ancestry(this.target).find(
      (view) => view.widget.scrollAxis === axis && view.props.scrollEnabled !== false,
    );
    if (!scroller) return;
    this.#drag = { family: scroller.family, axis, startOffset: scroller.state.offset ?? 0 };
    this.#send('topTouchCancel', point);
    this.ui.sendScroll(scroller, 'topScrollBeginDrag');
  }

  #send(type: string, { x, y }: Point): void {
    const touch = {
      identifier: 0,
      target: this.target.family.tag,
      pageX: x,
      pageY: y,
      locationX: x - this.#origin.x,
      locationY: y - this.#origin.y,
      timestamp: performance.now(),
    };
    this.ui.send(this.target, type, {
      ...touch,
      changedTouches: [touch],
      touches: /End|Cancel/.test(type) ? [] : [touch],
    });
  }
}

/** A straight stroke. A tap is a stroke that goes nowhere. */
export async function stroke(ui: Ui, from: Point, to = from, durationMs = 0): Promise<void> {
  const window = ui.windows().at(-1);
  const target = window && hitTest(window, from);
  if (!target) return;
  const finger = new Finger(ui, target, from);
  const began = performance.now();
  for (let progress = 0; progress < 1;) {
    await (durationMs ? nextFrame(FRAME_MS) : nextTurn());
    progress = durationMs ? Math.min(1, (performance.now() - began) / durationMs) : 1;
    finger.move({ x: from.x + (to.x - from.x) * progress, y: from.y + (to.y - from.y) * progress });
  }
  finger.lift(to);
  await nextTurn();
}
