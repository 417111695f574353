import fc from 'fast-check';
import { expect, test } from 'vitest';
import { parsePath, printPath } from './value-path.ts';

test('any path that a result prints can be sent back', () => {
  fc.assert(
    fc.property(fc.array(fc.option(fc.string())), (steps) => void expect(parsePath(printPath(steps))).toEqual(steps)),
    { seed: 6, numRuns: 300 },
  );
  expect(parsePath(" $.byId['a.b'].items[ 0 ].* ")).toEqual(['byId', 'a.b', 'items', '0', null]);
  expect(() => parsePath('a[0')).toThrow('cannot be read');
});
