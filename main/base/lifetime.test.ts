import { expect, test } from 'vitest';
import { ignoring, onFault } from './faults.ts';
import { Lifetime } from './lifetime.ts';

test('everything is disposed, newest first, also after one has failed', async () => {
  const [ended, faults] = [[], []];
  using _listening = onFault((error) => faults.push(error.message));
  const lifetime = new Lifetime();
  lifetime.own({ [Symbol.dispose]: () => ended.push('first') });
  lifetime.own({ [Symbol.asyncDispose]: () => Promise.reject(new Error('disk is read-only')) });
  lifetime.own({ [Symbol.asyncDispose]: async () => void ended.push('last') });
  await lifetime[Symbol.asyncDispose]();
  expect([ended, faults]).toEqual([['last', 'first'], ['disk is read-only']]);
});

test('only an error that was expected passes without a record', () => {
  const faults = [];
  using _listening = onFault((error) => faults.push(error));
  const errors = [{ code: 'ENOENT' }, new RangeError('expected'), { code: 'EACCES' }, new TypeError('a bug')];
  errors.forEach(ignoring('ENOENT', (error) => error instanceof RangeError));
  expect(faults).toEqual(errors.slice(2));
});
