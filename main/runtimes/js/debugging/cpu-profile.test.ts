import { expect, test } from 'vitest';
import { readProfile } from './cpu-profile.ts';

const BUNDLE = 'http://localhost:8081/index.bundle';
const node = (id: number, functionName: string, url: string, children: number[] = []) => ({
  id,
  children,
  callFrame: { functionName, url, scriptId: '0', lineNumber: 10, columnNumber: 4 },
});
const read = (root: string, samples: number[], timeDeltas: number[]) =>
  readProfile({
    nodes: [
      node(1, root, '', [2, 4]),
      node(2, 'pay', BUNDLE, [3]),
      node(3, 'sort', ''),
      node(4, 'scan', 'appglass-probe'),
    ],
    samples,
    timeDeltas,
    startTime: 0,
    endTime: 0,
  });

test("idle time and the probe's own work are left out", () => {
  const stacks = read('(root)', [1, 3, 3, 4], [9000, 9000, 11_000, 9000]);
  expect(stacks).toMatchObject([{ ms: 20, frames: [{ name: 'sort' }, { name: 'pay', line: 11, column: 4 }] }]);
});

test("Hermes counts from 1, and one of its gaps can be the device's whole uptime", () => {
  expect(read('[root]', [2], [4_000_000_000])).toMatchObject([{ ms: 100, frames: [{ line: 10, column: 3 }] }]);
});
