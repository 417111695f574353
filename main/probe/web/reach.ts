import { intersect, type Point, type Rect } from '../../../shared/geometry.ts';
import { POINTER_EVENTS } from '../../../shared/screen.ts';
import { toJson } from '../builtins.ts';
import { judgeReach, spotsIn, type Reach, type Shade } from '../screen/judge.ts';
import { elementAt, lineOf } from './dom.ts';
import { controlKindOf, squeeze, testIdOf } from './kinds.ts';
import { isPartOf, MODAL, shadeAt, withAllTouchable } from './sight.ts';

/** Expo's and Vite's. */
export const ERROR_OVERLAY = '#error-overlay, #error-toast, vite-error-overlay';

/** An element that is on screen. */
export interface Shown {
  element: Element;
  visible: Rect;
  isControl: boolean;
  isScroller: boolean;
  isTransparent: boolean;
  letsTouchesPass: boolean;
}

const SAMPLES = [0.5, 0.15, 0.85];
const MAX_NAME_CHARS = 40;

function nameOfCover(line: Element[], element: Element): string {
  const own = line.filter((other) => !other.contains(element));
  if (line.some((other) => other.matches(ERROR_OVERLAY))) return 'LogBox';
  if (own.some((other) => other.matches(MODAL) || other.querySelector(MODAL))) return 'a modal';
  const control = own.find(controlKindOf);
  const cover = control ?? own.find(testIdOf) ?? own[0];
  if (!cover) return POINTER_EVENTS;
  const text = squeeze(cover.textContent).slice(0, MAX_NAME_CHARS);
  const testID = testIdOf(cover);
  return [control ? controlKindOf(control) : 'view', text && toJson(text), testID && `#${testID}`]
    .filter(Boolean)
    .join(' ');
}

function takesTouchAt({ element, isControl, isScroller }: Shown, { x, y }: Point): boolean {
  const line = lineOf(elementAt(x, y));
  if (line.some((other) => (other as HTMLLabelElement).control === element)) return true;
  const isBehind = line[0]?.contains(element) === true;
  // A disabled control often lets touches through. That it is disabled says more.
  if (isControl)
    return line.find(controlKindOf) === element || (isBehind && element.matches('[aria-disabled="true"], :disabled'));
  if (line.includes(element)) return true;
  const around = lineOf(element).find(controlKindOf);
  return !isScroller && line.find(controlKindOf) === around && (around !== undefined || isBehind);
}

/** A text is touched beside the links in it, if it can be. */
function spotsOf({ element, visible, isControl }: Shown): Point[] {
  const spots = spotsIn(visible, SAMPLES);
  if (isControl || !element.firstElementChild) return spots;
  const around = lineOf(element).find(controlKindOf);
  const at = spots.findIndex(({ x, y }) => lineOf(elementAt(x, y)).find(controlKindOf) === around);
  return at > 0 ? [...spots.splice(at, 1), ...spots] : spots;
}

/** Asks the browser what is drawn and who would get a touch. `veils` are painted, and let touches pass. */
export function reachOf(all: Shown[], veils: { element: Element; frame: Rect }[]): Reach[] {
  const spots = all.map(spotsOf);
  const isVeiled = ({ element, visible, letsTouchesPass }: Shown) =>
    letsTouchesPass ||
    veils.some(
      (veil) => intersect(veil.frame, visible) && !veil.element.contains(element) && !isPartOf(veil.element, element),
    );
  const veiled = all.map(isVeiled);
  const shades = new Map<Point, Shade<Element>>();
  if (veiled.includes(true))
    withAllTouchable(() =>
      all.forEach(
        ({ element }, at) => veiled[at] && spots[at]?.forEach((spot) => shades.set(spot, shadeAt(element, spot))),
      ),
    );
  return all.map((shown, at) => {
    const { element } = shown;
    return judgeReach<Element>({
      ...shown,
      spots: spots[at] ?? [],
      shadeAt(spot) {
        const shade = shades.get(spot) ?? shadeAt(element, spot);
        shades.set(spot, shade);
        return shade;
      },
      takesTouchAt: (spot) => takesTouchAt(shown, spot),
      nameCover: (cover) => nameOfCover(lineOf(cover), element),
      nameBlocker({ x, y }) {
        const line = lineOf(elementAt(x, y));
        const name = nameOfCover(line.includes(element) ? line.slice(0, line.indexOf(element)) : line, element);
        return shown.letsTouchesPass && shown.isControl && name !== 'a modal' ? POINTER_EVENTS : name;
      },
    });
  });
}
