import { gzipSync } from 'node:zlib';
import { expect, test } from 'vitest';
import { Call } from '../../base/call.ts';
import { readConfig } from '../../base/config.ts';
import { HttpProfile } from '../../runtimes/flutter/http-profile.ts';
import { Ring } from '../../timeline/ring.ts';
import { Timeline } from '../../timeline/timeline.ts';
import { Vault } from '../../vault/vault.ts';
import { Recorder } from './recorder.ts';

const URL = 'https://api.example.com/orders';
const sent = (startedAt, more = {}) => ({ startedAt, method: 'GET', url: URL, requestHeaders: {}, ...more });

function setUp() {
  const vault = new Vault(true);
  const timeline = new Timeline(readConfig({}), vault);
  const originals = new Ring({ count: 100, bytes: 1e6 }, () => {});
  const recorder = new Recorder({ timeline, vault, originals }, { app: 'a1', epoch: 1 });
  return { recorder, requests: () => timeline.list('request', {}) };
}

test("the probe's and the debugger's reports of a request make one record, whichever comes first", () => {
  for (const sources of [
    ['probe', 'cdp'],
    ['cdp', 'probe'],
  ]) {
    const { recorder, requests } = setUp();
    for (const source of sources) recorder.tell(source, '1', sent(source === 'probe' ? 1000 : 1030));
    recorder.tell('probe', '1', { state: 'done', status: 201 });
    recorder.tell('cdp', '1', { state: 'done', status: 200, wireHeaders: { 'user-agent': 'okhttp' } });
    expect(requests()).toMatchObject([{ status: 201, requestHeaders: { 'user-agent': 'okhttp' } }]);
  }
});

test('the same URL sent twice is two records, paired in order', () => {
  const { recorder, requests } = setUp();
  for (const source of ['probe', 'cdp']) for (const id of ['1', '2']) recorder.tell(source, id, sent(1000));
  recorder.tell('cdp', '2', { redirects: [{ status: 302, url: `${URL}/2` }] });
  expect(requests().map(({ redirects }) => redirects?.length)).toEqual([undefined, 1]);
});

test('a native request is not taken for one that a mock answered, or for one long before it', () => {
  const { recorder, requests } = setUp();
  recorder.tell('probe', '1', sent(1000));
  recorder.tell('probe', '2', sent(9000, { heldMs: null, mockedBy: 'm1' }));
  recorder.tell('cdp', '1', sent(9010));
  expect(requests()).toHaveLength(3);
});

test("the native stack's reason takes the place of a vague error", () => {
  const { recorder, requests } = setUp();
  for (const source of ['probe', 'cdp']) recorder.tell(source, '1', sent(1000));
  recorder.tell('cdp', '1', { state: 'failed', error: 'net::ERR_NAME_NOT_RESOLVED' });
  recorder.tell('probe', '1', { state: 'failed', error: 'network error' });
  expect(requests()).toMatchObject([{ state: 'failed', error: 'net::ERR_NAME_NOT_RESOLVED' }]);
});

test("a report that may be another device's makes no record of its own", () => {
  const { recorder, requests } = setUp();
  recorder.tell('expo', '1', sent(1000), { mergeOnly: true });
  expect(requests()).toEqual([]);
});

test('abandoning fails the open requests, except those that the probe still follows', () => {
  const { recorder, requests } = setUp();
  for (const id of ['1', '2', '3']) recorder.tell('probe', id, sent(1000));
  recorder.tell('probe', '1', { state: 'done' });
  recorder.abandon('gone', ['3']);
  expect(requests().map(({ state }) => state)).toEqual(['done', 'failed', 'pending']);
});

test('a Dart request is decoded and masked as any other, and can end after it was given up', async () => {
  const { recorder, requests } = setUp();
  const profile = new HttpProfile(recorder);
  const request = {
    id: '7',
    method: 'GET',
    uri: URL,
    startTime: 1e6,
    request: { headers: { Authorization: ['Bearer dart-token-123'] } },
  };
  const responseBody = [...gzipSync('{"total":3}')];
  const isolate = { send: async () => ({ timestamp: 1, requests: [request], responseBody }) };
  using call = new Call(5000);
  await profile.read(isolate, call);
  profile.abandon();
  expect(requests()).toMatchObject([{ state: 'failed', time: 1000 }]);
  request.response = { statusCode: 200, endTime: 1.2e6, headers: { 'Content-Encoding': ['gzip'] } };
  await profile.read(isolate, call);
  expect(requests()).toMatchObject([{ state: 'done', durationMs: 200, responseBody: { text: '{"total":3}' } }]);
  expect(requests()[0].error).toBeUndefined();
  expect(requests()[0].requestHeaders.authorization).toMatch(/^Bearer \[secret:/);
});
