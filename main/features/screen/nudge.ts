import { centreOf, intersect } from '../../../shared/geometry.ts';
import type { Action } from '../../apps/action.ts';
import type { Element, Screen } from '../../apps/screen/screen.ts';
import type { Stroke } from '../../devices/device.ts';
import { clampTo, safeArea } from './safe-area.ts';

/** Slow enough that the list does not fling. */
const NUDGE_MS = 600;
/** A scroll view starts to follow a finger only after this. */
const SLOP_POINTS = 12;

/** The drag that brings an element out from under a bar, where its scroll view has room that only a finger can reach. */
export function nudgeFor(element: Element, screen: Screen): Stroke | undefined {
  const parentOf = ({ parent }: Element) => screen.elements.find(({ key }) => key === parent);
  let scroller = parentOf(element);
  while (scroller && !scroller.scroll?.runsUnderBars) scroller = parentOf(scroller);
  const area = scroller?.touchAt && !scroller.disabled && intersect(scroller.frame, safeArea(screen));
  if (!scroller?.scroll || !area) return undefined;
  const { offset, max } = scroller.scroll;
  const from = centreOf(area);
  const way = Math.max(-offset, Math.min(max - offset, centreOf(element.frame).y - from.y));
  if (Math.abs(way) < 1) return undefined;
  return { from, to: clampTo(area, { ...from, y: from.y - way - Math.sign(way) * SLOP_POINTS }) };
}

/** Makes that drag; false when there is none to make. */
export async function nudge(action: Action, element: Element, screen: Screen): Promise<boolean> {
  const stroke = nudgeFor(element, screen);
  const { touch } = action.app.device ?? {};
  if (!stroke || !touch) return false;
  await action.needSameRun();
  await touch.drag(stroke.from, stroke.to, NUDGE_MS, action.call);
  return true;
}
