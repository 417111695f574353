import { expect, test } from 'vitest';
import { MAX_FLOW_REPORTS } from '../../../shared/dashboard/flows.ts';
import { FlowReports } from './reports.ts';

test('reports stay in the order that they began, and the oldest goes first', () => {
  const reports = new FlowReports();
  const all = Array.from({ length: MAX_FLOW_REPORTS + 1 }, (_, index) => ({ id: `c${index}` }));
  for (const report of all) reports.put(report);
  reports.put(reports.get('c1'));
  expect(reports.list()).toEqual(all.slice(1));
});
