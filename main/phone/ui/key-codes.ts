const NAMES: Record<string, string> = {
  3: 'HOME',
  4: 'BACK',
  19: 'DPAD_UP',
  20: 'DPAD_DOWN',
  21: 'DPAD_LEFT',
  22: 'DPAD_RIGHT',
  55: 'COMMA',
  56: 'PERIOD',
  61: 'TAB',
  62: 'SPACE',
  66: 'ENTER',
  67: 'DEL',
  69: 'MINUS',
  77: 'AT',
  82: 'MENU',
  111: 'ESCAPE',
  112: 'FORWARD_DEL',
  113: 'CTRL_LEFT',
  114: 'CTRL_RIGHT',
  122: 'MOVE_HOME',
  123: 'MOVE_END',
  160: 'ENTER',
  187: 'APP_SWITCH',
};
const CODE = { zero: 7, a: 29 };

export const CHARACTER_KEYS: Record<string, string> = { SPACE: ' ', COMMA: ',', PERIOD: '.', MINUS: '-', AT: '@' };

/** Android's name for a key that is given by its number or its name, without `KEYCODE_`. */
export function keyName(key: string): string {
  const code = /^\d+$/.test(key) ? Number(key) : undefined;
  if (code === undefined) return key.replace('KEYCODE_', '');
  if (code >= CODE.zero && code < CODE.zero + 10) return String(code - CODE.zero);
  if (code >= CODE.a && code < CODE.a + 26) return String.fromCharCode(65 + code - CODE.a);
  return NAMES[key] ?? `UNKNOWN_${key}`;
}
