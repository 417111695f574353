// What a swipe moved, or why it moved nothing.
import { isPress, type Reaction } from '../../../shared/probe/screen.ts';
import { describeScroll, identify, scrolled, type ScreenFormat } from '../../apps/screen/format.ts';
import type { Element, Screen } from '../../apps/screen/screen.ts';
import { ToolError } from '../../base/errors.ts';
import { judgeAbsence, wordAbsence, type Absence } from './absence.ts';
import type { Evidence, Worded } from './gesture.ts';
import { MIN_POINTS, WAYS, type Direction, type Swipe } from './swipe-path.ts';

type SwipeVerdict =
  | Absence
  | { finding: 'scrolled'; scroller: Element; pixels: number }
  | { finding: 'movedOther'; meant: Element; other?: Element }
  | { finding: 'refreshed' }
  | { finding: 'pressed'; event: Reaction['event'] }
  | { finding: 'changed'; onlyPixels: boolean }
  | { finding: 'unmoved'; screen: Screen; hadActivity: boolean };

export function judgeSwipe(evidence: Evidence, { from, to, under, meant, direction }: Swipe): SwipeVerdict {
  const absence = judgeAbsence(evidence);
  if (absence) return absence;
  const { before, after, changed, activity, repainted, reactions } = evidence;
  const { screen } = before;
  if (reactions.some(({ event }) => event === 'refresh')) return { finding: 'refreshed' };
  for (const scroller of meant ? [meant, ...under] : under) {
    const now = after?.elements.find(({ key }) => key === scroller.key)?.scroll;
    const points = now && scroller.scroll ? Math.abs(now.offset - scroller.scroll.offset) : 0;
    if (points >= 1 && meant && scroller !== meant) return { finding: 'movedOther', meant, other: scroller };
    if (points >= 1) return { finding: 'scrolled', scroller, pixels: screen.space.toPixels({ x: points, y: 0 }).x };
  }
  const press = reactions.find(isPress);
  if (press && Math.hypot(to.x - from.x, to.y - from.y) >= MIN_POINTS)
    return { finding: 'pressed', event: press.event };
  const isStillThere = meant && after?.elements.some(({ key }) => key === meant.key);
  if (changed && isStillThere && !whyStuck(meant, direction)) return { finding: 'movedOther', meant };
  if (changed || repainted) return { finding: 'changed', onlyPixels: !changed };
  return { finding: 'unmoved', screen, hadActivity: activity.length > 0 };
}

/** Why a scroll view cannot follow a finger that moves this way; undefined when it can, or may. */
function whyStuck({ scroll, disabled }: Element, direction: Direction): string | undefined {
  const { axis, sign } = WAYS[direction];
  if (!scroll) return undefined;
  if (scroll.axis !== axis) return `only scrolls ${scroll.axis === 'x' ? 'left and right' : 'up and down'}`;
  if (disabled) return 'has scrolling turned off';
  if (scroll.max === 0) return 'has nothing to scroll: its content fits';
  const isAtEdge = sign > 0 ? scrolled(scroll) <= 1 : scrolled(scroll) >= scroll.max - 1;
  return isAtEdge ? `is already ${describeScroll(scroll)}` : undefined;
}

/** A scroll view that cannot follow hands the swipe to the one around it. */
export function needRoomToMove({ meant, under, direction }: Swipe, format: ScreenFormat): void {
  const why = meant && whyStuck(meant, direction);
  const outer = why && under.slice(under.indexOf(meant) + 1).find((other) => !whyStuck(other, direction));
  if (outer)
    throw new ToolError(
      'no_effect',
      `${identify(meant, format)} ${why}, so ${identify(outer, format)} would move. No touch was sent.`,
      {
        hint: 'Swipe another way, or give the ref of the outer scroll view.',
      },
    );
}

function whyNothingMoved(screen: Screen, { under, direction }: Swipe, format: ScreenFormat): string {
  if (screen.source !== 'runtime') return 'with no runtime to ask, the reason is unknown';
  const scroller = under.find(({ scroll }) => scroll?.axis === WAYS[direction].axis) ?? under[0];
  if (!scroller)
    return `there is no scroll view under the start point${screen.overlay ? `, and ${screen.overlay} is open` : ''}`;
  return `${identify(scroller, format)} ${whyStuck(scroller, direction) ?? 'could scroll, so something else took the gesture'}`;
}

export function wordSwipe(done: string, verdict: SwipeVerdict, swipe: Swipe, format: ScreenFormat): Worded {
  switch (verdict.finding) {
    case 'scrolled':
      return { headline: `${done}: ${identify(verdict.scroller, format)} scrolled ${verdict.pixels} px` };
    case 'refreshed':
      return { headline: `${done}: it pulled to refresh, and onRefresh ran` };
    case 'changed':
      return { headline: `${done}: ${verdict.onlyPixels ? 'pixels changed' : 'the screen changed'}` };
    case 'movedOther': {
      const { meant, other } = verdict;
      const why = whyStuck(meant, swipe.direction) ?? 'did not move';
      return {
        headline: `${done}: ${identify(meant, format)} ${why}, and ${other ? `${identify(other, format)} scrolled` : 'something else changed'} instead`,
        errorCode: 'missed',
        hint: 'Read what changed, and swipe by coordinates if the view can still scroll.',
      };
    }
    case 'pressed':
      return {
        headline: `${done}: nothing scrolled, and the app took it as a press: ${verdict.event} ran`,
        errorCode: 'missed',
        hint: 'Start the swipe on something that scrolls that way.',
      };
    case 'unmoved': {
      const headline = `${done}: nothing moved; ${whyNothingMoved(verdict.screen, swipe, format)}`;
      // A refresh that the app draws itself may leave the same rows behind.
      if (verdict.hadActivity) return { headline };
      return { headline, errorCode: 'no_effect', hint: 'Swipe another way, or give the ref of the scroll view.' };
    }
    default:
      return wordAbsence(done, verdict);
  }
}
