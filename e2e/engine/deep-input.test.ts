import fc from 'fast-check';
import { expect } from 'vitest';
import { Call } from '../../main/base/call.ts';
import { Lowerer } from '../../main/runtimes/js/lowerer.ts';
import { startEngine } from '../support/engine.ts';
import { startFakeMetro } from '../support/fake-metro.ts';
import { test as base } from '../support/test.ts';

const test = base.extend({
  run: [
    async ({}, use) => {
      await using metro = await startFakeMetro();
      await using engine = await startEngine();
      metro.add('plain');
      await engine.mcp.call('ensure_connection', { port: metro.port });
      await use((expression) => engine.mcp.call('execute_in_app', { expression }));
    },
    { scope: 'file' },
  ],
});

/** What goes before and after an expression to put it deeper. */
const WRAPPERS = {
  members: ['', '.a'],
  calls: ['', '()'],
  'optional chains': ['', '?.a'],
  sums: ['', '+a'],
  powers: ['a**', ''],
  conditions: ['a?b:', ''],
  assignments: ['a.b??=', ''],
  awaits: ['await ', ''],
  arrows: ['a=>', ''],
  brackets: ['(', ')'],
  arrays: ['[', ']'],
  objects: ['{a:', '}'],
  templates: ['`${', '}`'],
  classes: ['new class{a=', '}'],
};
const nest = ([before, after], depth, core = 'a') => before.repeat(depth) + core + after.repeat(depth);
const list = (count, item) => Array.from({ length: count }, (_, index) => item(index)).join('');

const DEEP = {
  ...Object.fromEntries(Object.entries(WRAPPERS).map(([name, wrapper]) => [name, (depth) => nest(wrapper, depth)])),
  'else-if ladders': (depth) => nest(['if(a);else ', ''], depth),
  blocks: (depth) => nest(['{', '}'], depth),
  patterns: (depth) => `var ${nest(['[', ']'], depth)}=b`,
  labels: (depth) => `${list(depth, (index) => `l${index}:`)};`,
  'regular expressions': (depth) => `/(?<name>${nest(['(', ')'], depth)})/`,
};

test.for(Object.keys(DEEP))('%s past the depth limit are refused', async (name, { run }) => {
  for (const depth of [401, 10_000])
    await expect(run(DEEP[name](depth))).rejects.toThrow(/^too_complex: The code is nested more than 400 levels/);
});

test('mixed nesting past the limit is refused', async ({ run }) => {
  const layers = fc.array(fc.constantFrom(...Object.values(WRAPPERS)), { minLength: 400, maxLength: 2000 });
  await fc.assert(
    fc.asyncProperty(layers, async (wrappers) => {
      // Not every place takes an await.
      const code = wrappers.reduce(
        (core, [before, after]) => `${before.replace('await', 'void')}(${core})${after}`,
        'a',
      );
      await expect(run(code)).rejects.toMatchObject({ code: 'too_complex' });
    }),
    { seed: 7, numRuns: 20 },
  );
});

test('code near the limit runs, and so does long flat code', async ({ run }) => {
  expect(await run(`0${'+1'.repeat(390)}`)).toBe('390');
  expect(await run(`/\\([${'('.repeat(500)}]/.test('((')`)).toBe('true');
  expect(await run(`let n = 0; ${'n += await 1;'.repeat(1000)} n`)).toBe('1000');
  expect(await run(`const a = [1]; [${'...a,'.repeat(1000)}].length`)).toBe('1000');
  expect(await run(`${list(2000, (index) => `let a${index} = ${index};`)} a1999`)).toBe('1999');
});

test.for([
  ['template parts', `\`${'${a}'.repeat(40_000)}\``],
  ['object spreads', `({${'...a,b,'.repeat(25_000)}})`],
])('flat %s that overflow the compiler cost only that call', async ([, code], { run }) => {
  const [refused, next] = await Promise.allSettled([run(code), run('[1, 2].map((n) => n * 2)')]);
  expect(refused.reason).toMatchObject({ code: 'too_complex' });
  expect(next.value).toBe('[2,4]');
});

test('code that the compiler never finishes is given up with its call', async () => {
  using lowerer = new Lowerer();
  using call = new Call(60_000);
  await lowerer.toFunction('1', call);
  using impatient = call.step(200);
  await expect(lowerer.toFunction(`(${nest(['class extends ', '{}'], 60)})`, impatient)).rejects.toMatchObject({
    code: 'timeout',
  });
  expect(await lowerer.toFunction('"next"', call)).toContain('return "next"');
});

test('deep arguments are refused, as data or as JSON in a string', async ({ engine, mcp }) => {
  const json = (depth) => nest(['{"a":', '}'], depth, '1');
  const refusal = /^bad_arguments: An argument is nested more than 200 levels deep/;
  await expect(mcp.call('navigate', { params: JSON.parse(json(201)) })).rejects.toThrow(refusal);
  await expect(mcp.call('more_tools', { name: 'navigate', args: { params: json(20_000) } })).rejects.toThrow(refusal);
  // No MCP client can write this as JSON, so the request is made by hand.
  const { url, token } = engine.info;
  const response = await fetch(url, {
    method: 'POST',
    headers: {
      authorization: `Bearer ${token}`,
      'content-type': 'application/json',
      accept: 'application/json, text/event-stream',
    },
    body: `{"jsonrpc":"2.0","id":1,"method":"tools/call","params":{"name":"navigate","arguments":{"params":${json(20_000)}}}}`,
  });
  expect(await response.text()).toContain('An argument is nested more than 200 levels deep');
});
