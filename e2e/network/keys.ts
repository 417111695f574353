import { expect } from 'vitest';
import { idOf, inApp, startServer } from './server.ts';

const KEYS = {
  authorization: 'Bearer keyed-tok-4471',
  'x-api-key': 'keyed-api-9920',
  'x-auth-token': 'keyed-auth-3158',
};

export const keysIn = ({ headers }) => Object.keys(KEYS).filter((name) => headers[name] === KEYS[name]);

/** An API to which the app has posted its keys and a password, and another server, to which `away` redirects. */
export async function keyedApi(mcp) {
  const [api, other] = [await startServer(), await startServer()];
  const headers = { ...KEYS, 'content-type': 'application/json' };
  const init = { method: 'POST', headers, body: '{"password":"keyed-pass-6604"}' };
  await inApp(mcp, async (url, given) => (await fetch(url, given)).text(), `${api.origin}/keyed`, init);
  return {
    api,
    other,
    requestId: await idOf(mcp, '/keyed'),
    away: (code) => `${api.origin}/redirect?code=${code}&to=${other.origin}/json`,
    [Symbol.asyncDispose]: () => Promise.all([api, other].map((server) => server[Symbol.asyncDispose]())),
  };
}

/** For an app whose `fetch` can stop at a redirect. */
export async function expectKeysToStay(mcp) {
  await using keyed = await keyedApi(mcp);
  const { api, other, requestId, away } = keyed;
  await mcp.call('app_request', { method: 'GET', url: `${api.origin}/redirect?to=/echo` });
  expect(await mcp.call('app_request', { method: 'GET', url: away(302) })).toMatch(
    /\/json 200.*\nnote r\d+ was redirected \(302\) to another origin; no credential followed[^]*Ada/,
  );
  const stopped = await mcp.call('network_replay', { requestId, url: away(307) });
  expect(stopped).toMatch(/[ (]307[ )][^]*not followed: the body holds a secret/);
  expect(api.received.map((request) => keysIn(request).length)).toEqual([3, 3, 3, 3, 3]);
  expect(other.received.map(keysIn)).toEqual([[]]);
  await mcp.call('clear_network');
}
