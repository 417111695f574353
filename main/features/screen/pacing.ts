// Where typing has to stop for the app. A device sends keys faster than an app can answer them, and a native field
// ignores what the app writes into it once a later key has come. So a tag would be made twice, or a digit miss its box.
import type { Element, Screen } from '../../apps/screen/screen.ts';

const MAX_CODE_CHARS = 12;
const MAX_BOX_POINTS = 100;

export const lengthOf = (text = ''): number => Array.from(text).length;
export const fieldsOf = (screen?: Screen): Element[] => screen?.elements.filter(({ kind }) => kind === 'input') ?? [];

/** The keys at which apps act on what a field holds, as by making a tag of it. */
export const SEPARATORS = [',', ';', ' '];

/** Whether the field looks like one of the boxes of a one-time code, which pass the focus on after each key. */
export function isCodeBox(field: Element, screen: Screen, text: string): boolean {
  const isNarrow = ({ frame }: Element) => frame.width < MAX_BOX_POINTS;
  const isBeside = (other: Element) => other.key !== field.key && Math.abs(other.frame.y - field.frame.y) < 2;
  const isInRow = isNarrow(field) && fieldsOf(screen).some((other) => isBeside(other) && isNarrow(other));
  return text.length <= MAX_CODE_CHARS && (field.maxLength === 1 || isInRow);
}

/** The start of `rest` that can be sent at once: up to a separator, or until the field is full. */
export function nextPart(
  rest: string,
  separators: readonly string[],
  { maxLength, value = '' }: Partial<Element>,
): string {
  const characters = Array.from(rest);
  const room = (maxLength ?? 0) - value.length;
  const ends = [characters.findIndex((character) => separators.includes(character)) + 1, room, characters.length];
  return characters.slice(0, Math.min(...ends.filter((end) => end > 0))).join('');
}
