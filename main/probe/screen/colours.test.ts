import { expect, test } from 'vitest';
import { alphaOf } from './colours.ts';

test.for([
  [undefined, 0],
  ['transparent', 0],
  ['navy', 1],
  ['#fff', 1],
  ['#fff0', 0],
  ['#00000033', 0.2],
  ['rgb(0, 0, 0)', 1],
  ['rgba(0, 0, 0, .5)', 0.5],
  ['hsl(0 0% 0% / 25%)', 0.25],
  [0x33000000, 0.2],
  [{ resource_paths: ['?attr/colorSurface'] }, 1],
])('%j has an alpha of %d', ([colour, alpha]) => expect(alphaOf(colour)).toBeCloseTo(alpha));
