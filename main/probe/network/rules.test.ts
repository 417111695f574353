import { expect, test } from 'vitest';
import { operationsOf } from '../../../shared/network/graphql.ts';
import { BLOCKED_WRITE } from '../../../shared/network/writes.ts';
import { toJson } from '../builtins.ts';
import { redirectOf } from './answer.ts';
import { Rules } from './rules.ts';

const batch = (...names) => toJson(names.map((name) => ({ query: `query ${name} { id }` })));

function planOf(specs, body, settings = {}) {
  const rules = new Rules();
  const armed = specs.map((spec, at) => ({ id: `m${at}`, key: `${at}`, hits: 0, steps: spec.steps ?? {}, spec }));
  rules.set({ rules: armed, devPorts: [], ...settings });
  return rules.plan({
    method: 'POST',
    url: '/gql',
    body,
    operations: operationsOf({ url: '', requestBody: { text: body } }),
  });
}
const after = ({ tamper }, body) => tamper.apply({ status: 200, headers: {}, body });

test('a rule is used no more often than it allows, within one batch too', () => {
  const plan = planOf([{ operation: 'A', body: '{"n":1}', times: 1 }], batch('A', 'A'));
  expect([plan.rest.body, after(plan, '[{"n":2}]').answer.body]).toEqual([batch('A'), '[{"n":1},{"n":2}]']);
});

test("a list answers the whole batch, and an operation's own earlier rule takes its place in it", () => {
  const whole = { operation: 'A', body: '[{"a":1},{"b":1}]' };
  expect(planOf([whole], batch('A', 'B')).answer.body).toBe(whole.body);
  expect(planOf([{ url: 'B', body: '{"b":2}' }, whole], batch('A', 'B')).answer.body).toBe('[{"a":1},{"b":2}]');
});

test('a rule that fails one operation keeps the batch from the server, whatever rule comes before it', () => {
  const specs = [
    { operation: 'A', mode: 'tamper', delayMs: 5 },
    { operation: 'B', networkError: 'Lost' },
  ];
  expect(planOf(specs, batch('A', 'B'))).toMatchObject({ error: 'Lost', used: [{ id: 'm1' }] });
});

test("a server's failure of the rest of a batch reaches the app as it is", () => {
  const plan = planOf([{ operation: 'A', body: '{}' }], batch('A', 'B'));
  expect(after(plan, 'Bad gateway')).toMatchObject({ answer: { body: 'Bad gateway' }, note: expect.any(String) });
});

test('offline fails a batch only while some of it needs the server', () => {
  const offline = (...names) =>
    planOf([{ operation: 'A', body: '{}' }], batch(...names), { condition: { mode: 'offline' } });
  expect([offline('A').answer.body, offline('A', 'B').condition]).toEqual(['[{}]', 'offline']);
});

test("a sweep lets the reads of a batch through once a mock has taken the batch's write", () => {
  const body = batch('A', 'B').replace('query B', 'mutation B');
  const fenced = (operation) => planOf([{ operation, body: '{}' }], body, { blocksWrites: true });
  expect([fenced('B').rest.body, fenced('A').error]).toEqual([batch('A'), BLOCKED_WRITE]);
});

test('tampering keeps the digits of the numbers that it does not change', () => {
  const set = { n: { $exactNumber: '9007199254740993' }, 'id.x': 1 };
  const plan = planOf([{ url: '/gql', mode: 'tamper', set, steps: { n: ['n'], 'id.x': ['id', 'x'] } }], '');
  const real = String.raw`{"id":1234567890123456789,"p":[1.50,1e400,-0],"t":"\" 1.50","n":1}`;
  expect(after(plan, real)).toMatchObject({
    answer: { body: real.replace('"n":1', '"n":9007199254740993') },
    note: 'the body has no id.x',
  });
});

test.for(['new', '../up?a=/../b', '?page=2', '/root/./x/..', '//other.example/x', 'http://other.example'])(
  'a redirect to %s leads where a browser goes, and takes a key only within its origin',
  (location) => {
    const request = { method: 'GET', url: 'https://api.example/v1/old?a=1', headers: { 'x-key': 'k' } };
    const { href, host } = new URL(location, request.url);
    expect(redirectOf({ status: 302, headers: { location } }, request)).toEqual({
      method: 'GET',
      url: href,
      headers: host === 'api.example' ? request.headers : {},
    });
  },
);
