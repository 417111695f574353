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

test('a rule matches only when its method, operation and URL all do', () => {
  const request = { method: 'POST', url: 'https://api.example.com/graphql', operation: 'LoadBasket,SaveBasket' };
  expect(matches({ method: 'POST', operation: 'savebasket', url: '/graphql' }, request)).toBe(true);
  expect(matches({ method: 'GET', operation: 'SaveBasket' }, request)).toBe(false);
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
