import { expect, test } from 'vitest';
import { isDevTraffic, matches } from './match.ts';

test.for([
  ['ORDERS/7', true],
  ['/orders/*/items', true],
  ['/orders/*/items/', false],
  ['*/items?page=*', true],
  ['*/orders', false],
  ['*', true],
  ['https://*.example.com/*', true],
  [String.raw`/orders\/\d+\/items/`, true],
  [String.raw`/ORDERS\/\d/i`, true],
  ['/^orders/', false],
  ['/orders/7/', true],
  ['loadBasket', true],
  ['page=3', false],
])('pattern %s matches: %s', ([url, expected]) => {
  expect(
    matches({ url }, { method: 'GET', url: 'https://api.example.com/orders/7/items?page=2', operation: 'LoadBasket' }),
  ).toBe(expected);
});

test.for([
  ['/recipes?q=crème brûlée', '/recipes?q=cr%C3%A8me%20br%C3%BBl%C3%A9e', true],
  ['/recipes?q=crème brûlée', '/recipes?q=cr%c3%a8me+br%c3%bbl%c3%a9e', true],
  ['*/recipes?q=CRÈME*', '/recipes?q=cre%CC%80me&off=5%', true],
  ['q=red%20vase', '/search?q=red vase', true],
  ['/search?q=red+vase', '/search?q=red%20vase', true],
  ['kim+shop@example.org', '/users?email=kim%2Bshop%40example.org', true],
  ['kim+shop@example.org', '/users/kim+shop%40example.org', true],
  ['filter[tag]=猫', '/pets?filter%5Btag%5D=%E7%8C%AB', true],
  [String.raw`/users\/kim@\w+/`, '/users/kim%40example', true],
  ['/search?a=1&b=2', '/search?b=2&c=3&a=1', true],
  ['*/search?a=1&b=2', '/search?b=2&a=1', true],
  ['*/search?a=1', '/search?b=2&a=1', false],
  ['/search?a=1', '/search?b=2&a=12', false],
  ['/search?a=1', '/other?b=2&a=1', false],
  ['*/orders', '/orders#top', true],
  ['/v2/orders', '/v2/old/../orders', true],
  ['https://api.example.com:443/orders', '/orders', true],
  ['next=/orders', '/login?next=%2Forders', true],
  ['/orders', '/login?next=%2Forders', false],
  [String.raw`/\/orders$/`, '/login?next=%2Forders', false],
])('pattern %s and the URL %s match: %s', ([url, path, expected]) => {
  for (const origin of ['https://api.example.com', 'https://ada@API.example.com:443'])
    expect(matches({ url }, { method: 'GET', url: origin + path })).toBe(expected);
});

test('a rule matches only when its method, operation and URL all do', () => {
  const request = { method: 'POST', url: 'https://api.example.com/graphql', operation: 'LoadBasket,SaveBasket' };
  expect(matches({ method: 'POST', operation: 'savebasket', url: '/graphql' }, request)).toBe(true);
  expect(matches({ method: 'GET', operation: 'SaveBasket' }, request)).toBe(false);
  expect(matches({ url: 'SaveBasket' }, request)).toBe(true);
  expect(matches({ operation: 'Save' }, request)).toBe(false);
  expect(matches({ operation: 'SaveBasket', url: '/orders' }, request)).toBe(false);
});

test("Metro's traffic is hidden under any host name, but not an API route on its port", () => {
  const hidden = (url) => isDevTraffic(url, ['8081']);
  expect(
    ['http://10.0.2.2:8081/index.bundle?dev=true', 'ws://localhost:8081/hot', 'http://localhost:8081/logs'].map(hidden),
  ).toEqual([true, true, true]);
  expect(
    ['http://10.0.2.2:8081/api/orders', 'https://api.example.com/logs', 'http://localhost:4010/status'].map(hidden),
  ).toEqual([false, false, false]);
});
