import { expect, test } from 'vitest';
import { matcherOf } from './pattern.ts';

test("text is matched by Maestro's rules", () => {
  const cases: [string, string, boolean][] = [
    ['pay', 'PAY', true],
    ['Pay', 'Pay now', false],
    ['Pay.*', 'Pay\nnow', true],
    ['Pay now', 'Pay\nnow', true],
    ['Cart (1)', 'Cart (1)', true],
    ['$5.00', '$5.00', true],
    ['+ add', '+ Add', true],
    ['5 €', '5\u00a0€', true],
    ['Yes|No', 'no', true],
    ['(a+)+$', `${'a'.repeat(5000)}!`, false],
  ];
  for (const [pattern, text, matches] of cases) expect(matcherOf(pattern)(text), pattern).toBe(matches);
});
