import { EventEmitter } from 'node:events';
import { expect, test as base } from 'vitest';
import { PROBE_BINDING } from '../../../shared/probe/wire.ts';
import { onFault } from '../../base/faults.ts';
import { appReloaded, Probe } from './probe.ts';
import { Session } from './session.ts';

const TOPICS = ['console', 'network', 'hot-update', 'actions', 'press', 'route', 'wake', 'fatal'];
const CALL_ID = '9b1deb4d-3b7d-4bad-9bdd-2b0d7b3dcb6d';

const test = base.extend({
  // oxlint-disable-next-line no-empty-pattern
  app: async ({}, use) => {
    const cdp = new EventEmitter();
    const session = new Session(cdp);
    const { reports } = (session.probe = new Probe(session.thread));
    const faults = [];
    using _listening = onFault((error) => faults.push(error));
    const callBinding = (payload) => cdp.emit('event', 'Runtime.bindingCalled', { name: PROBE_BINDING, payload });
    await use({ reports, faults, callBinding, report: (topic, data) => callBinding(JSON.stringify({ topic, data })) });
    session.end(appReloaded());
  },
});

test("an exception in a report's listener is a fault, and the next report still arrives", ({ app }) => {
  const mistake = new TypeError('a mistake in the engine');
  const heard = [];
  app.reports.on('fatal', (message) => {
    if (heard.push(message) === 1) throw mistake;
  });
  app.report('fatal', 'first');
  app.report('fatal', 'second');
  expect(app.faults).toEqual([mistake]);
  expect(heard).toEqual(['first', 'second']);
});

test('garbage that the app sends through the binding reaches no listener, and is no fault', ({ app }) => {
  const heard = [];
  for (const topic of TOPICS) app.reports.on(topic, (data) => heard.push([topic, data]));
  for (const payload of ['', '{', 'null', '7', '[]', '{"topic":{}}', undefined]) app.callBinding(payload);
  for (const topic of [...TOPICS, 'error', 'constructor', '__proto__'])
    for (const data of [undefined, null, true, {}, [null], { id: 'x', args: [null], keys: 1 }]) app.report(topic, data);
  expect(heard).toEqual([]);
  expect(app.faults).toEqual([]);
});

test("a promise's outcome arrives under its call's id only if it is one", ({ app }) => {
  const heard = [];
  app.reports.on(CALL_ID, (outcome) => heard.push(outcome));
  for (const data of [7, { error: null }, { value: [1] }, {}, { error: { message: 'no' } }]) app.report(CALL_ID, data);
  expect(heard).toEqual([{ value: [1] }, {}, { error: { message: 'no' } }]);
});

test("a request's report survives a field that the app gave the wrong type", ({ app }) => {
  const heard = [];
  app.reports.on('network', (news) => heard.push(news));
  app.report('network', { id: 1, url: 'http://shop/', status: null, requestHeaders: { n: 1 }, responseBody: 'x' });
  expect(heard).toStrictEqual([{ id: 1, url: 'http://shop/', requestHeaders: { n: '1' } }]);
});
