import { expect, test } from 'vitest';
import { Run } from './run.ts';
import { verdictOf } from './verdicts.ts';

test("while the probe's hooks were out, a save is missed if Metro had gone by then, and unknown otherwise", () => {
  const run = new Run({ ageMs: 60_000 }, undefined);
  run.files.add('src/Home.js');
  run.cutOffAt = Date.now() - 30_000;
  run.record({ id: 1, ageMs: 0, isInitial: false, outcome: 'unseen', files: [], notRun: [] });
  const stateOf = (savedAt) => verdictOf('src/Home.js', savedAt, { run, errorAt: 0 }).state;
  expect([stateOf(run.cutOffAt - 5000), stateOf(run.cutOffAt + 5000)]).toEqual(['unknown', 'missed']);
});

test("the virtual phone's config is in force from the run after its save", () => {
  const run = new Run({ ageMs: 60_000 }, undefined);
  const stateOf = (savedAt) => verdictOf('appglass.phone.mjs', savedAt, { run, errorAt: 0 }).state;
  expect([stateOf(run.loadedAt - 1000), stateOf(run.loadedAt + 1000)]).toEqual(['applied', 'missed']);
});

test('Metro is not blamed for an update that a frozen app cannot take', () => {
  const run = new Run({ ageMs: 60_000 }, undefined);
  run.files.add('src/Home.js');
  run.watchedSince = run.loadedAt;
  const stateOf = (isBusy) => verdictOf('src/Home.js', Date.now() - 30_000, { run, errorAt: 0, isBusy }).state;
  expect([stateOf(false), stateOf(true)]).toEqual(['missed', 'pending']);
});
