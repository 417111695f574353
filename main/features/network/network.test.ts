import { EventEmitter } from 'node:events';
import { expect, test } from 'vitest';
import { Network } from './network.ts';

test('reports that the app dropped are announced for that run, to a reader whose view reaches back to its start', () => {
  let currentRun;
  const capabilities = { network: { capture: (given) => (currentRun = given) } };
  const runtime = Object.assign(new EventEmitter(), { epoch: 1, capabilities });
  const app = { id: 'a1', runtime };
  const apps = Object.assign(new EventEmitter(), {
    timeline: { seq: 5 },
    runtimes: new EventEmitter(),
    of: () => app,
    addNotice() {},
    addReceiptSection() {},
  });
  const network = new Network(apps);
  apps.runtimes.emit('added', runtime);
  currentRun().beginCapture();
  currentRun().setCoverage({ isFromStart: true, droppedReports: 37 });
  expect(network.gapsOf(app, 0)).toEqual([expect.stringContaining('no room for 37 reports')]);
  expect(network.gapsOf(app, 6)).toEqual([]);
  runtime.epoch++;
  expect(network.gapsOf(app, 0)).toEqual([]);
});
