import { cpSync } from 'node:fs';
import { expect, test } from 'vitest';
import { scratchFolder } from '../../e2e/support/scratch.ts';
import { FaultLog, faultsFile, readFaults } from './fault-log.ts';
import { recordFault } from './faults.ts';

function record(home, errors) {
  using _log = new FaultLog(home, (text) => text.replaceAll('hunter2', '[secret]'));
  errors.forEach(recordFault);
}

test('version 1 opens whole, and new faults join it, counted and redacted', () => {
  using home = scratchFolder();
  cpSync('e2e/fixtures/formats/faults-v1.json', faultsFile(home.path));
  const error = new Error('bad hunter2');
  record(home.path, [error, 'only text', error]);
  expect(readFaults(home.path)).toMatchObject([
    { message: 'TypeError: x is not a function', frames: ['tap (dist/cli.js:1:1)'], count: 2, metBy: '0.1.0' },
    { message: 'only text', frames: [], count: 1 },
    { message: 'Error: bad [secret]', count: 2 },
  ]);
});

test('a flood of different faults keeps the newest', () => {
  using home = scratchFolder();
  record(
    home.path,
    Array.from({ length: 500 }, (_, index) => `fault ${index}`),
  );
  const faults = readFaults(home.path);
  expect([faults.length, faults.at(-1).message]).toEqual([50, 'fault 499']);
});
