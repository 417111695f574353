import { expect, test } from 'vitest';
import { resolveStyle } from './resolve.ts';

const conditions = { screen: { width: 700, height: 400 }, breakpoints: ['md', 'xs'], variants: {} };

test.for([
  ['the widest breakpoint that is reached', { xs: 1, md: 2, xl: 3 }, 2],
  ['a narrower one in its absence', { xs: 1, xl: 3 }, 1],
  ['a media query before any breakpoint', { md: 2, ':w[600, Infinity]:h[0, 400]': 4 }, 4],
  ['no media query of which a part fails', { md: 2, ':w[600, Infinity]:h[0, 399]': 4 }, 2],
])('a responsive value is %s', ([, width, wanted]) => {
  expect(resolveStyle({ width, transform: [{ scale: width }] }, conditions)).toEqual({
    width: wanted,
    transform: [{ scale: wanted }],
  });
});

test('variants, their defaults and compound variants apply in that order', () => {
  const style = {
    width: 1,
    variants: { size: { default: { width: 2 }, big: { width: 3 } }, isOn: { true: { opacity: 1 } } },
    compoundVariants: [{ size: 'big', isOn: true, styles: { width: 4 } }],
  };
  const withVariants = (variants) => resolveStyle(style, { ...conditions, variants });
  expect([{}, { size: 'big' }, { size: 'big', isOn: true }].map(withVariants)).toEqual([
    { width: 2 },
    { width: 3 },
    { width: 4, opacity: 1 },
  ]);
});
