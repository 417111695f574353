import { expect, test } from 'vitest';
import { Traffic } from './exchange.ts';

test('reports past the cap are counted, and a request that was held still gets its outcome', () => {
  const reports = [];
  const traffic = new Traffic({ hooks: { whenTakenOut() {} }, report: (_topic, report) => reports.push(report) });
  for (let id = 1; id <= 1003; id++) traffic.report({ id, url: '/a' });
  traffic.report({ id: 1, chunk: { text: 'piece' } });
  traffic.report({ id: 1, state: 'done' });
  traffic.release();
  expect(traffic.droppedReports).toBe(4);
  expect(reports).toHaveLength(1001);
  expect(reports.at(-1)).toEqual({ id: 1, state: 'done' });
});
