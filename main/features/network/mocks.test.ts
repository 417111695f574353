import { setImmediate as nextTurn } from 'node:timers/promises';
import { expect, test } from 'vitest';
import { Call } from '../../base/call.ts';
import { ToolError } from '../../base/errors.ts';
import { Mocks } from './mocks.ts';

const reloaded = () => new ToolError('app_reloaded', 'The app reloaded.', { hint: 'Try again.' });
const OFFLINE = { mode: 'offline', latencyMs: 0 };
const SLOW = { mode: 'slow', latencyMs: 300 };

/** One app. After `hold`, each delivery to it waits in `deliveries` for the test to end it. */
function setUp() {
  const deliveries = [];
  let isHeld = false;
  const deliver = (call) =>
    isHeld ? call.race(new Promise((resolve, reject) => deliveries.push({ resolve, reject }))) : Promise.resolve();
  const runtime = { identity: { kind: 'react-native' }, capabilities: { network: { mocking: { deliver } } } };
  const app = { id: 'a1', deviceId: 'phone', label: 'a1', isLive: true, runtime };
  const mocks = new Mocks({ list: () => [app], noticesChanged() {} });
  const call = new Call(5000);
  return {
    app,
    mocks,
    call,
    deliveries,
    hold: () => (isHeld = true),
    add: (url, during = call, options = {}) => mocks.add(app, [{ url }], 'agent', during, options),
    urls: () => mocks.of(app).rules.map(({ spec }) => spec.url),
    [Symbol.dispose]: () => call[Symbol.dispose](),
  };
}

test('two adds that both fail leave nothing', async () => {
  using phone = setUp();
  phone.hold();
  const outcomes = Promise.allSettled([phone.add('/a'), phone.add('/b')]);
  for (const { reject } of phone.deliveries) reject(reloaded());
  expect((await outcomes).map(({ reason }) => reason.code)).toEqual(['app_reloaded', 'app_reloaded']);
  expect(phone.urls()).toEqual([]);
});

test('a cancelled add leaves one that succeeded meanwhile', async () => {
  using phone = setUp();
  using doomed = new Call(5000);
  phone.hold();
  const [first, second] = [phone.add('/a', doomed), phone.add('/b')];
  phone.deliveries[1].resolve();
  await second;
  doomed.cancel(reloaded());
  await expect(first).rejects.toThrow('reloaded');
  expect(phone.urls()).toEqual(['/b']);
});

test('a failed add does not bring back a rule that was removed meanwhile', async () => {
  using phone = setUp();
  const [old] = await phone.add('/old');
  phone.hold();
  const adding = phone.add('/new');
  const removing = phone.mocks.remove(phone.app, [old.id], phone.call);
  for (const { reject } of phone.deliveries) reject(reloaded());
  await expect(adding).rejects.toThrow('reloaded');
  await removing;
  expect(phone.urls()).toEqual([]);
});

test('a call that has already ended adds nothing', async () => {
  using phone = setUp();
  phone.call.cancel(reloaded());
  await expect(phone.add('/a')).rejects.toThrow('reloaded');
  expect(phone.urls()).toEqual([]);
});

test('a failed load puts the rules that it replaced back in their places', async () => {
  using phone = setUp();
  const [[a], , [c]] = [await phone.add('/a'), await phone.add('/b'), await phone.add('/c')];
  phone.hold();
  const loading = phone.add('/new', phone.call, { replacing: [a, c] });
  expect(phone.urls()).toEqual(['/b', '/new']);
  phone.deliveries[0].reject(reloaded());
  await expect(loading).rejects.toThrow('reloaded');
  expect(phone.urls()).toEqual(['/a', '/b', '/c']);
});

test('an edit takes nothing over from an earlier one that fails', async () => {
  using phone = setUp();
  const [{ id }] = await phone.add('/a');
  phone.hold();
  const switching = phone.mocks.edit([id], { enabled: false }, phone.call);
  const editing = phone.mocks.edit([id], { spec: { url: '/b' } }, phone.call);
  await nextTurn();
  phone.deliveries[0].reject(reloaded());
  await expect(switching).rejects.toThrow('reloaded');
  await nextTurn();
  phone.deliveries[1].resolve();
  await editing;
  expect(phone.mocks.of(phone.app).rules).toMatchObject([{ id, enabled: true, spec: { url: '/b' } }]);
});

test('two conditions that both fail leave the network normal', async () => {
  using phone = setUp();
  phone.hold();
  const outcomes = Promise.allSettled(
    [OFFLINE, SLOW].map((each) => phone.mocks.setCondition(phone.app, each, phone.call)),
  );
  for (const at of [0, 1]) {
    await nextTurn();
    phone.deliveries[at].reject(reloaded());
  }
  await outcomes;
  expect(phone.mocks.of(phone.app).condition).toBeUndefined();
});

test('a failed condition does not undo a return to normal', async () => {
  using phone = setUp();
  await phone.mocks.setCondition(phone.app, SLOW, phone.call);
  phone.hold();
  const failing = phone.mocks.setCondition(phone.app, OFFLINE, phone.call);
  await nextTurn();
  const normal = phone.mocks.setCondition(phone.app, undefined, phone.call);
  phone.deliveries[1].resolve();
  await normal;
  phone.deliveries[0].reject(reloaded());
  await expect(failing).rejects.toThrow('reloaded');
  expect(phone.mocks.of(phone.app).condition).toBeUndefined();
});

test('a rule is armed until it is used up, and a new spec starts its count afresh', async () => {
  using phone = setUp();
  const { mocks, app, call } = phone;
  const [{ id }] = await mocks.add(app, [{ url: '/a', times: 1 }], 'agent', call);
  const [{ key }] = mocks.armed(app);
  expect(mocks.notice(app)).toBe(`mocks active: ${id}`);
  mocks.countHit(app, id);
  expect([mocks.armed(app), mocks.notice(app)]).toEqual([[], undefined]);
  await mocks.edit([id], { spec: { url: '/a', times: 1 } }, call);
  expect(mocks.armed(app)).toMatchObject([{ id, hits: 0 }]);
  expect(mocks.armed(app)[0].key).not.toBe(key);
});

test('an app whose requests can only be read refuses a mock', async () => {
  using phone = setUp();
  phone.app.runtime.capabilities.network = {};
  await expect(phone.add('/a')).rejects.toMatchObject({ code: 'unsupported' });
});
