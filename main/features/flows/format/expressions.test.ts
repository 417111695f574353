import vm from 'node:vm';
import { expect, onTestFinished, test, vi } from 'vitest';
import { checkExpressions, defineVariables, interpolate } from './expressions.ts';
import { LIMITS } from './flow.ts';

const variables = new Map([
  ['A', '5'],
  ['maestro.platform', 'ios'],
]);
const valueOf = (source, known = variables) => interpolate(`\${${source}}`, known, true);

test('expressions mean what they do in JavaScript', () => {
  expect(
    interpolate(
      '${B || "x"} ${A == 5} ${A === 5} ${A + 1} ${A > 10} ${maestro.platform == "ios" ? 1 : 2} \\${A}',
      variables,
    ),
  ).toBe('x true false 51 false 1 ${A}');
  expect(['(1 + 2) * 3', '1 - -A', 'typeof A', '!B', '(B ?? "") || 010'].map((each) => valueOf(each))).toEqual([
    '9',
    '6',
    'string',
    'true',
    '8',
  ]);
});

test('null is the value of a variable that is not set', () => {
  expect(valueOf('B === null')).toBe('true');
  expect(() => interpolate('${B ?? null}', variables)).toThrow('has no value');
});

test('every name is a variable of the flow, and every value is only text', () => {
  for (const name of ['process', 'require', 'globalThis', 'constructor', '__proto__', 'eval', 'Math', 'operand0'])
    expect(valueOf(`typeof ${name}`), name).toBe('undefined');
  expect(valueOf('Math + 1', new Map([['Math', '"); process.exit("']]))).toBe('"); process.exit("1');
});

test('whatever could reach an object or run on is refused', () => {
  const scripts = [
    'this',
    'A.constructor',
    'A["length"]',
    'import("node:fs")',
    'eval("1")',
    'new Array(1e9)',
    '() => 1',
  ];
  for (const source of [...scripts, '/a+/', '`a`', '[1]', '9n * 9n', 'A = 1', 'A, A', '1; 2', '']) {
    expect(() => checkExpressions(`\${${source}}`), source).toThrow('is a script');
    expect(() => valueOf(source), source).toThrow('is a script');
  }
});

test('checking names the variables with no fallback, and runs nothing', () => {
  const run = vi.spyOn(vm, 'runInContext');
  onTestFinished(() => run.mockRestore());
  expect(checkExpressions({ text: ['${A} ${ B }', '${C || 1} ${7} ${true} \\${D}'] })).toEqual(['A', 'B']);
  expect(run).not.toHaveBeenCalled();
  valueOf('A + 1');
  expect(run).toHaveBeenCalledOnce();
});

test('no step or env can take memory or time without bound', () => {
  const big = new Map([['A', 'x'.repeat(1024 * 1024)]]);
  const copies = Object.fromEntries(Array.from({ length: 100 }, (_, index) => [`B${index}`, '.${A}']));
  expect(() => valueOf(`${Array(200).fill('A').join('+')} < A`, big)).toThrow('characters in all');
  expect(() => interpolate('${A}'.repeat(1000), big)).toThrow('characters in all');
  expect(() => defineVariables(copies, new Map(big))).toThrow('characters in all');
  expect(() => interpolate('${A + A + A}', big)).toThrow('A text grew past');
  expect(() => interpolate('${1 + 1}'.repeat(LIMITS.computedAtOnce + 1), big)).toThrow('computed at once');
});
