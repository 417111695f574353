// Maestro's rules for finding an element, applied to our reading of the screen.
import { centreOf, contains, type Rect } from '../../../../shared/geometry.ts';
import { isControl } from '../../../apps/screen/format.ts';
import type { Element, Screen } from '../../../apps/screen/screen.ts';
import { isSeen } from '../../../apps/screen/sight.ts';
import { textsOf } from '../../../apps/screen/words.ts';
import { matcherOf } from '../format/pattern.ts';
import type { Selector } from '../format/selector.ts';

/** Which elements a step may choose from. */
export type Test = (element: Element, screen: Screen) => boolean;

const LONG_TEXT_CHARS = 200;
const SQUARE_TOLERANCE = 0.03;

const distance = (a: Rect, b: Rect) => Math.hypot(centreOf(a).x - centreOf(b).x, centreOf(a).y - centreOf(b).y);

const DIRECTIONS = {
  below: (own: Rect, other: Rect) => own.y > other.y,
  above: (own: Rect, other: Rect) => own.y < other.y,
  leftOf: (own: Rect, other: Rect) => own.x < other.x,
  rightOf: (own: Rect, other: Rect) => own.x > other.x,
};

/** Everything that a selector matches, the one to act on first. `pixelsPerPoint` is the device's own. */
export function findAll(screen: Screen, selector: Selector, pixelsPerPoint: number, counts: Test = isSeen): Element[] {
  const candidates = screen.elements.filter((element) => counts(element, screen));
  const byKey = new Map(screen.elements.map((element) => [element.key, element]));
  const hasTree = screen.elements.some(({ parent }) => parent);

  function isInside(inner: Element, outer: Element): boolean {
    if (!hasTree)
      return (
        inner !== outer &&
        outer.frame.width >= inner.frame.width &&
        outer.frame.height >= inner.frame.height &&
        contains(outer.frame, centreOf(inner.frame))
      );
    const parent = byKey.get(inner.parent ?? '');
    return parent !== undefined && (parent === outer || isInside(parent, outer));
  }

  function ownTest({
    text,
    id,
    width,
    height,
    tolerance = 0,
    enabled,
    checked,
    focused,
    selected,
    traits = [],
  }: Selector) {
    const [isText, isId] = [text, id].map((pattern) => (pattern === undefined ? undefined : matcherOf(pattern)));
    const fits = (wanted: number | undefined, points: number) =>
      wanted === undefined || Math.abs(Math.round(points * pixelsPerPoint) - wanted) <= tolerance;
    const is = (wanted: boolean | undefined, actual = false) => wanted === undefined || wanted === actual;
    return (element: Element) => {
      const { testID, frame, label } = element;
      const has = {
        text: label !== '',
        'long-text': label.length > LONG_TEXT_CHARS,
        square: Math.abs(1 - frame.width / frame.height) < SQUARE_TOLERANCE,
      };
      return (
        (!isText || textsOf(element).some(isText)) &&
        // Android's own ids come as package:id/name.
        (!isId || (testID !== undefined && (isId(testID) || isId(testID.slice(testID.lastIndexOf('/') + 1))))) &&
        fits(width, frame.width) &&
        fits(height, frame.height) &&
        is(enabled, !element.disabled) &&
        is(checked, element.checked) &&
        is(focused, element.focused) &&
        is(selected, element.selected) &&
        traits.every((trait) => has[trait])
      );
    };
  }

  function find(wanted: Selector): Element[] {
    let found = candidates.filter(ownTest(wanted));
    const { childOf, containsChild, containsDescendants = [], index } = wanted;
    if (childOf) {
      const parents = find(childOf);
      found = found.filter((element) =>
        parents.some(
          (parent) => isInside(element, parent) || (parent === element && isControl(element) && wanted.text),
        ),
      );
    }
    for (const child of [...containsDescendants, ...(containsChild ? [containsChild] : [])]) {
      const children = find(child);
      const holds = (outer: Element, inner: Element) =>
        inner === outer
          ? isControl(outer) && child.text
          : child === containsChild && hasTree
            ? inner.parent === outer.key
            : isInside(inner, outer);
      found = found.filter((element) => children.some((inner) => holds(element, inner)));
    }
    // Of a match within a match, the inner one counts.
    if (wanted.text ?? wanted.id)
      found = found.filter((outer, _at, all) => !all.some((inner) => isInside(inner, outer)));
    const gaps = new Map<Element, number>();
    for (const [side, lies] of Object.entries(DIRECTIONS)) {
      const anchor = wanted[side as keyof typeof DIRECTIONS];
      const anchors = anchor && find(anchor);
      if (!anchors) continue;
      for (const element of found) {
        const gap = Math.min(
          ...anchors
            .filter(({ frame }) => lies(element.frame, frame))
            .map(({ frame }) => distance(element.frame, frame)),
        );
        gaps.set(element, (gaps.get(element) ?? 0) + gap);
      }
      found = found.filter((element) => gaps.get(element) !== Infinity);
    }
    if (index === undefined)
      return found.sort(
        (a, b) => Number(isControl(b)) - Number(isControl(a)) || (gaps.get(a) ?? 0) - (gaps.get(b) ?? 0),
      );
    const chosen = found.sort((a, b) => a.frame.y - b.frame.y || a.frame.x - b.frame.x).at(index);
    return chosen ? [chosen] : [];
  }

  return find(selector);
}
