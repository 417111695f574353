import type { ErrorCode } from '../../../shared/error-codes.ts';
import { identify, type ScreenFormat } from '../../apps/screen/format.ts';
import { descendantsOf, find, isExactMatch, listElements, matching, notFound, type Selector } from './locate.ts';
import type { Element, Screen } from '../../apps/screen/screen.ts';
import { ToolError } from '../../base/errors.ts';

const isInput = ({ kind }: Element) => kind === 'input';
const CAPTION_POINTS = 40;

export const isTargeted = ({ ref, testID, text, component }: Selector): boolean =>
  Boolean(ref ?? testID ?? text ?? component);

/** The field just below or beside a text, as a form's caption is. */
function captioned(caption: Element, inputs: Element[]): Element[] {
  const { x, y, width, height } = caption.frame;
  return inputs.filter(({ frame }) => {
    const gap = frame.y - (y + height);
    const isBelow = gap > -2 && gap < CAPTION_POINTS && frame.x < x + width && x < frame.x + frame.width;
    return isBelow || (frame.x >= x + width - 2 && frame.y < y + height / 2 && y + height / 2 < frame.y + frame.height);
  });
}

/** The field that a selector names: itself, the only one inside a wrapper, or the one that a caption belongs to. */
export function pickField(screen: Screen, selector: Selector, format: ScreenFormat): Element | undefined {
  const inputs = screen.elements.filter(isInput);
  if (!isTargeted(selector) && selector.index === undefined) {
    // While the keyboard is up something has the focus, even if it is none of these.
    const mayChoose = screen.source === 'runtime' && !screen.keyboard;
    return inputs.find(({ focused }) => focused) ?? (mayChoose ? find(inputs, {}, format) : undefined);
  }
  const { text } = selector;
  // An exact caption beats a part of another field's label.
  const isCaptioned =
    text &&
    !inputs.some((input) => isExactMatch(input, text)) &&
    screen.elements.some(
      (other) => other.kind === 'text' && isExactMatch(other, text) && captioned(other, inputs).length > 0,
    );
  const direct = isCaptioned ? undefined : find(inputs, selector, format);
  if (direct || !isTargeted(selector)) return direct;
  const others = matching(screen.elements, selector, format);
  const near = others.flatMap((other) =>
    selector.text && other.kind === 'text'
      ? captioned(other, inputs).slice(0, 1)
      : descendantsOf(screen, other).filter(isInput),
  );
  return find([...new Set(near)], { index: selector.index }, format);
}

/** The button that a person taps to reach a hidden field: the one around it, or else the one beside it. */
export function buttonOf({ elements }: Screen, { parent }: Element): Element | undefined {
  const buttons = elements.filter(({ kind, touchAt }) => kind === 'button' && touchAt);
  const beside = buttons.filter((button) => button.parent === parent);
  return buttons.find(({ key }) => key === parent) ?? (beside.length === 1 ? beside[0] : undefined);
}

export function noField(screen: Screen, selector: Selector, format: ScreenFormat): ToolError {
  const inputs = screen.elements.filter(isInput);
  const fields = inputs.length
    ? ` The fields are:${listElements(inputs, format)}`
    : ' There is no text field on screen.';
  const fail = (code: ErrorCode, message: string) =>
    new ToolError(code, message + fields, {
      hint: inputs.length ? 'Use the ref of the field.' : 'Open the screen that has the field.',
    });
  if (!isTargeted(selector)) return fail('not_focused', 'No field has the focus.');
  const [other] = matching(screen.elements, selector, format);
  if (other) return fail('not_found', `${identify(other, format)} is not a text field, and holds none.`);
  if (selector.ref ?? screen.inFront) return notFound(screen, selector, format);
  return fail(
    'not_found',
    selector.testID && inputs.length && !inputs.some(({ testID }) => testID)
      ? 'No field on this screen has a testID.'
      : 'No field matches.',
  );
}
