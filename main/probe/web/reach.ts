import type { Rect } from '../../../shared/geometry.ts';
import type { ScreenElement } from '../../../shared/screen.ts';
import { toJson } from '../builtins.ts';
import { elementAt, lineOf } from './dom.ts';
import { controlKindOf, squeeze, testIdOf } from './kinds.ts';

export const MODAL = 'dialog[open], [aria-modal="true"]';
/** Expo's and Vite's. */
export const ERROR_OVERLAY = '#error-overlay, #error-toast, vite-error-overlay';
const SAMPLES = [0.5, 0.15, 0.85];
const MAX_NAME_CHARS = 40;

function nameOfCover(line: Element[], element: Element): string {
  const own = line.filter((other) => !other.contains(element));
  if (line.some((other) => other.matches(ERROR_OVERLAY))) return 'LogBox';
  if (own.some((other) => other.matches(MODAL) || other.querySelector(MODAL))) return 'a modal';
  const control = own.find(controlKindOf);
  const cover = control ?? own.find(testIdOf) ?? own[0];
  if (!cover) return 'pointer-events: none';
  const text = squeeze(cover.textContent).slice(0, MAX_NAME_CHARS);
  const testID = testIdOf(cover);
  return [control ? controlKindOf(control) : 'view', text && toJson(text), testID && `#${testID}`]
    .filter(Boolean)
    .join(' ');
}

/** Asks the browser who would get a touch, at the centre and then nearer the edges. */
export function reach(
  element: Element,
  visible: Rect,
  isControl: boolean,
): Pick<ScreenElement, 'touchAt' | 'blockedBy'> {
  let cover: Element[] | undefined;
  let shared: ScreenElement['touchAt'];
  for (const down of SAMPLES)
    for (const across of SAMPLES) {
      const touchAt = { x: visible.x + visible.width * across, y: visible.y + visible.height * down };
      const line = lineOf(elementAt(touchAt.x, touchAt.y));
      const at = line.indexOf(element);
      const isLabelled = line.some((other) => (other as HTMLLabelElement).control === element);
      // A text or a disabled control often lets touches through to what is behind it, and is still in plain sight.
      const seesThrough =
        (!isControl || element.matches('[aria-disabled="true"], :disabled')) && line[0]?.contains(element);
      const hitsInnerControl = at > 0 && line.slice(0, at).some(controlKindOf);
      if (isLabelled || seesThrough || (at >= 0 && !hitsInnerControl)) return { touchAt };
      if (hitsInnerControl && !isControl) shared = shared ?? touchAt;
      cover = cover ?? (at > 0 ? line.slice(0, at) : line);
    }
  return shared ? { touchAt: shared } : { blockedBy: nameOfCover(cover ?? [], element) };
}
