import type { Point } from '../../../../shared/geometry.ts';
import { FRAME_MS } from '../../run/js-context.ts';
import { flingAt, type Fling } from '../fling.ts';
import type { Ui } from '../ui.ts';
import { ancestry, type Family, type View, type Widget } from '../view.ts';

type Axis = 'x' | 'y';

/** How far a finger must pull past the top: twice the spinner's travel. */
const PULL_TO_REFRESH = 128;
/** A drag of this much of a page turns it. */
const PAGE_TURN = 0.15;

const lengthName = (view: View) => (view.widget.scrollAxis === 'x' ? 'width' : 'height');
const extraScroll = ({ parent }: View) => parent?.widget.extraScroll?.(parent) ?? 0;
const maxOffset = (view: View) =>
  Math.max(0, (view.children[0]?.frame[lengthName(view)] ?? 0) + extraScroll(view) - view.frame[lengthName(view)]);
const refresherOf = ({ parent }: View) =>
  parent?.name === 'AndroidSwipeRefreshLayout' && parent.props.enabled !== false ? parent : undefined;

function sendScroll(ui: Ui, view: View, type: string): void {
  const sizeOf = ({ frame: { width, height } }: View) => ({ width, height });
  ui.send(view, type, {
    contentOffset: { x: 0, y: 0, [view.widget.scrollAxis ?? 'y']: view.state.offset ?? 0 },
    contentSize: sizeOf(view.children[0] ?? view),
    layoutMeasurement: sizeOf(view),
    contentInset: { top: 0, right: 0, bottom: 0, left: 0 },
    velocity: { x: 0, y: 0 },
    responderIgnoreScroll: true,
  });
}

export function scrollTo(ui: Ui, view: View, wanted: number): void {
  const offset = Math.max(0, Math.min(wanted, maxOffset(view)));
  if (offset === (view.state.offset ?? 0)) return;
  view.state.offset = offset;
  sendScroll(ui, view, 'topScroll');
}

/** The offsets at which a paging or snapping list comes to rest. */
function restingOffsets(view: View): number[] {
  const { pagingEnabled, snapToInterval, snapToOffsets } = view.props;
  if (Array.isArray(snapToOffsets)) return [0, ...(snapToOffsets as number[]), maxOffset(view)];
  const step = Number(snapToInterval) || (pagingEnabled ? view.frame[lengthName(view)] : 0);
  return step >= 1 ? Array.from({ length: Math.ceil(maxOffset(view) / step) + 1 }, (_, page) => page * step) : [];
}

/** Lets a list go on after the finger has lifted, until it slows down, meets its end or is stopped. */
function glide(ui: Ui, { family, state }: View, fling: Fling): void {
  const began = performance.now();
  let gone = 0;
  const timer = ui.js.schedule(step, FRAME_MS, true);
  state.stopFling = () => {
    ui.js.cancel(timer);
    state.stopFling = undefined;
    if (family.view?.props.sendMomentumEvents) sendScroll(ui, family.view, 'topMomentumScrollEnd');
  };
  function step() {
    const elapsed = performance.now() - began;
    const wanted = (state.offset ?? 0) - gone + (gone = fling.distanceAt(elapsed));
    if (family.view) scrollTo(ui, family.view, wanted);
    if (elapsed >= fling.durationMs || state.offset !== wanted) state.stopFling?.();
  }
}

/** One finger dragging one scroll view. */
export class ScrollDrag {
  private constructor(
    private readonly ui: Ui,
    private readonly family: Family,
    private readonly axis: Axis,
    private readonly startOffset: number,
    /** -1 in an inverted list, which is a scroll view turned over. */
    private readonly direction: number,
  ) {}

  /** Gives the drag to the innermost scroll view that has anywhere to go, or else to the innermost of its axis. */
  static begin(ui: Ui, target: View, delta: Point): ScrollDrag | undefined {
    const axis = Math.abs(delta.x) > Math.abs(delta.y) ? 'x' : 'y';
    const scrollers = ancestry(target).filter(
      (view) => view.widget.scrollAxis === axis && view.props.scrollEnabled !== false,
    );
    const view = scrollers.find((scroller) => maxOffset(scroller) > 0 || refresherOf(scroller)) ?? scrollers[0];
    if (!view) return undefined;
    const flips = [view, view.parent].some(
      (level) =>
        Array.isArray(level?.props.transform) &&
        level.props.transform.some((step) => Number(step.scale ?? step[`scale${axis.toUpperCase()}`]) < 0),
    );
    // The touches are cancelled first.
    queueMicrotask(() => sendScroll(ui, view, 'topScrollBeginDrag'));
    return new ScrollDrag(ui, view.family, axis, view.state.offset ?? 0, flips ? -1 : 1);
  }

  move(delta: Point): void {
    if (this.family.view) scrollTo(this.ui, this.family.view, this.#wanted(delta));
  }

  end(delta: Point, velocity: Point): void {
    const {
      ui,
      family: { view },
    } = this;
    if (!view) return;
    const wanted = this.#wanted(delta);
    const refresher = refresherOf(view);
    sendScroll(ui, view, 'topScrollEndDrag');
    if (refresher && -wanted >= PULL_TO_REFRESH && !refresher.props.refreshing) ui.send(refresher, 'topRefresh');
    const aim =
      wanted +
      Math.sign(wanted - this.startOffset) *
        (0.5 - PAGE_TURN) *
        (Number(view.props.snapToInterval) || view.frame[lengthName(view)]);
    const [rest] = restingOffsets(view).sort((a, b) => Math.abs(a - aim) - Math.abs(b - aim));
    if (view.props.sendMomentumEvents) sendScroll(ui, view, 'topMomentumScrollBegin');
    const fling = flingAt(-velocity[this.axis] * this.direction, view.props.decelerationRate as number | undefined);
    if (rest !== undefined) scrollTo(ui, view, rest);
    else if (fling) return glide(ui, view, fling);
    if (view.props.sendMomentumEvents) sendScroll(ui, view, 'topMomentumScrollEnd');
  }

  #wanted(delta: Point): number {
    return this.startOffset - delta[this.axis] * this.direction;
  }
}

function jumpTo(ui: Ui, view: View, offset: number): void {
  view.state.stopFling?.();
  scrollTo(ui, view, offset);
}

export const scroller = (axis: Axis, className: string): Widget => ({
  className,
  scrollAxis: axis,
  mounted(ui, view) {
    // Android counts the offset from the left in either direction, and starts a right-to-left list at its right end.
    const start = axis === 'x' && view.isRtl ? Infinity : 0;
    scrollTo(ui, view, (view.props.contentOffset as Partial<Point> | undefined)?.[axis] ?? start);
  },
  commands: {
    scrollTo: (ui, view, x: number, y: number) => jumpTo(ui, view, axis === 'x' ? x : y),
    scrollToEnd: (ui, view) => jumpTo(ui, view, Infinity),
  },
});
