import { expect, test } from 'vitest';
import { Vault } from '../../vault/vault.ts';
import { needSelected } from './selection.ts';

const VALUE = 'Zq7Kd93mXw1Lp0Rt5Yb8Hn4Vc62s';
const select = (path, data) => needSelected({ data, isCut: false }, 'state', path, new Vault(true)).value;

test.for([['accessToken'], ['token', 'value'], ['tokens', 0], ['auth', 'key']])(
  'a credential that is selected alone is masked: %s %s',
  (path) => expect(select(path, VALUE)).toMatch(/^\[secret:/),
);

test('other parts come back as they are', () => {
  const rows = [{ key: VALUE }, { city: 'Pune', pinCode: '411001' }];
  expect(select([], rows)).toEqual(rows);
  expect(select(['rows', 0, 'key'], VALUE)).toBe(VALUE);
  expect(select(['token', 'type'], 'bearer')).toBe('bearer');
});
