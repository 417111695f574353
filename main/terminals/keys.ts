import { ToolError } from '../base/errors.ts';
import { nearest } from '../base/text.ts';

const ESC = '\x1b';
const CHARACTERS: Record<string, string> = {
  enter: '\r',
  return: '\r',
  cr: '\r',
  tab: '\t',
  esc: ESC,
  escape: ESC,
  space: ' ',
  bs: '\x7f',
  backspace: '\x7f',
  lt: '<',
  gt: '>',
};
const CURSOR_KEYS: Record<string, string> = { up: 'A', down: 'B', right: 'C', left: 'D', home: 'H', end: 'F' };
const FIRST_FUNCTION_KEYS: Record<string, string> = { f1: 'P', f2: 'Q', f3: 'R', f4: 'S' };
const NUMBERED_KEYS: Record<string, number> = {
  insert: 2,
  del: 3,
  delete: 3,
  pageup: 5,
  pgup: 5,
  pagedown: 6,
  pgdn: 6,
  f5: 15,
  f6: 17,
  f7: 18,
  f8: 19,
  f9: 20,
  f10: 21,
  f11: 23,
  f12: 24,
};
const KEY_NAMES = 'Enter Tab Esc Space BS Del Insert Up Down Left Right Home End PageUp PageDown'.split(' ');
const KEY = /<((?:(?:c|ctrl|m|a|alt|meta|s|shift)[-+])*)([a-z][a-z\d]*|[^\s<>])>/giu;
const ONE_CHARACTER = /^.$/u;

function withControl(character: string): string | undefined {
  if (character === ' ') return '\0';
  if (character === '?') return '\x7f';
  if (character === '\x7f') return '\b';
  return /^[@-_a-z]$/.test(character) ? String.fromCharCode(character.charCodeAt(0) & 0x1f) : undefined;
}

/** What xterm sends for a key. */
function encodeKey(modifiers: string, key: string, applicationCursor: boolean): string | undefined {
  const name = key.toLowerCase().replace(/^arrow/, '');
  const held = modifiers
    .toLowerCase()
    .split(/[-+]/)
    .map(([initial]) => initial);
  const [shift, control, alt] = [held.includes('s'), held.includes('c'), held.includes('m') || held.includes('a')];
  const chord = 1 + Number(shift) + 2 * Number(alt) + 4 * Number(control);
  const lookUp = <T>(table: Record<string, T>) => (Object.hasOwn(table, name) ? table[name] : undefined);

  const letter = lookUp(CURSOR_KEYS) ?? lookUp(FIRST_FUNCTION_KEYS);
  if (letter && chord > 1) return `${ESC}[1;${chord}${letter}`;
  if (letter) return `${ESC}${applicationCursor || name in FIRST_FUNCTION_KEYS ? 'O' : '['}${letter}`;
  const number = lookUp(NUMBERED_KEYS);
  if (number) return `${ESC}[${number}${chord > 1 ? `;${chord}` : ''}~`;
  if (name === 'tab' && chord === 2) return `${ESC}[Z`;

  const typed = lookUp(CHARACTERS) ?? (ONE_CHARACTER.test(key) && modifiers ? key : undefined);
  const character = typed && (control ? withControl(typed) : shift ? typed.toUpperCase() : typed);
  return character && (alt ? ESC : '') + character;
}

/** Turns text with named keys, such as `ls<Enter>`, into what a keyboard sends. */
export function encodeKeys(keys: string, applicationCursor: boolean): string {
  return keys.replace(KEY, (token, modifiers: string, key: string) => {
    const encoded = encodeKey(modifiers, key, applicationCursor);
    if (encoded !== undefined) return encoded;
    // No key is written like the <T> of a generic type or the <=> of a comparison.
    if (!modifiers && ONE_CHARACTER.test(key)) return token;
    throw new ToolError(
      'unknown_key',
      `${token} is not a key, so nothing was sent. Did you mean <${nearest(key, KEY_NAMES)[0]}>?`,
      {
        hint: `Keys: ${KEY_NAMES.join(', ')}, F1-F12, C-x, M-x, S-Tab. To type it as text, set raw, or write <lt> for "<".`,
      },
    );
  });
}
