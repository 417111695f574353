import { contains, type Point, type Rect } from '../../../shared/geometry.ts';
import { pressKey } from './keys.ts';
import type { Ui } from './ui.ts';

const LETTERS = ['q w e r t y u i o p', 'a s d f g h j k l', 'z x c v b n m DEL', 'AT COMMA SPACE PERIOD ENTER'];
const DIGITS = ['1 2 3 MINUS', '4 5 6 COMMA', '7 8 9 DEL', 'PERIOD 0 SPACE ENTER'];
const MARGIN = 4;

/** The soft keyboard's keys, by the names that `pressKey` takes. */
export function keyboardKeys({ handset: { keyboard, insets }, focus }: Ui): (Rect & { name: string })[] {
  const isNumeric = /numeric|-pad$/.test(String(focus.view?.props.keyboardType));
  const rows = isNumeric ? DIGITS : LETTERS;
  const height = (keyboard.height - insets.bottom - 2 * MARGIN) / rows.length;
  const unitsOf = (name: string) => (name === 'SPACE' && !isNumeric ? 4 : 1);
  return rows.flatMap((row, index) => {
    const names = row.split(' ');
    const unit = (keyboard.width - 2 * MARGIN) / names.reduce((sum, name) => sum + unitsOf(name), 0);
    let right = MARGIN;
    return names.map((name) => {
      const width = unit * unitsOf(name);
      right += width;
      return { name, x: right - width, y: keyboard.y + MARGIN + index * height, width, height };
    });
  });
}

export function tapKeyboard(ui: Ui, at: Point): void {
  const key = keyboardKeys(ui).find((box) => contains(box, at));
  if (key) pressKey(ui, key.name, []);
}
