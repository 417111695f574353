import { mkdtempSync, readdirSync, readFileSync, rmSync, writeFileSync } from 'node:fs';
import { tmpdir } from 'node:os';
import path from 'node:path';
import { test as base, expect } from 'vitest';
import { loadTokens } from './home.ts';
import { claimHome } from './running-engine.ts';

const test = base.extend({
  home: async ({}, use) => {
    const home = mkdtempSync(path.join(tmpdir(), 'appglass-test-'));
    await use(home);
    rmSync(home, { recursive: true });
  },
});
const contents = (home) => readdirSync(home).map((name) => readFileSync(path.join(home, name), 'utf8'));

test("a newer Appglass's tokens are used if they can be, and never replaced", ({ home }) => {
  const [alike, other] = ['{"version":2,"agent":"a","viewer":"b","more":1}', '{"version":2,"tokens":["a"]}'];
  writeFileSync(path.join(home, 'tokens.json'), alike);
  expect(loadTokens(home)).toEqual({ agent: 'a', viewer: 'b' });
  writeFileSync(path.join(home, 'tokens.json'), other);
  expect(() => loadTokens(home)).toThrow('from a newer Appglass');
  expect(contents(home)).toEqual([other]);
});

test('damaged tokens are set aside, each time under a name of their own', ({ home }) => {
  const damaged = ['{"version":1,"agent":1,"viewer":2}', '{"agent":"cut', '7'];
  for (const content of damaged) {
    writeFileSync(path.join(home, 'tokens.json'), content);
    expect(loadTokens(home)).toEqual({ agent: expect.any(String), viewer: expect.any(String) });
  }
  expect(contents(home)).toEqual(expect.arrayContaining(damaged));
});

test.for(['', 'garbage', '2147483646'])(
  'a lock that holds %j keeps no engine out, and a live one does',
  async (left, { home }) => {
    writeFileSync(path.join(home, 'starting.lock'), left);
    {
      using _claim = await claimHome(home);
      await expect(claimHome(home)).rejects.toThrow('is starting');
    }
    expect(readdirSync(home)).toEqual([]);
  },
);
