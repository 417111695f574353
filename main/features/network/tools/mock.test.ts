import { expect, test } from 'vitest';
import { z } from 'zod';
import { parseExact, printExact } from '../../../../shared/exact-json.ts';
import { Registry } from '../../../calls/registry.ts';
import { checkMock, writtenMockFields } from '../mock-spec.ts';
import { editMocks } from './edit-mocks.ts';
import { networkMock } from './mock.ts';

test('a value can be set to null through either tool', () => {
  const registry = new Registry([networkMock, editMocks]);
  const rule = { url: '/me', set: { avatar: null } };
  expect(registry.resolve({ tool: 'network_mock', args: { action: 'add', ...rule } }).input).toMatchObject(rule);
  expect(registry.resolve({ tool: 'edit_mocks', args: { action: 'prepend', rule } }).input).toMatchObject({ rule });
});

test("numbers keep their digits in a mock's JSON, and are ordinary in other arguments", () => {
  const args = parseExact('{"action":"add","url":"/a","status":201.0,"body":{"id":1234567890123456789,"price":1.50}}');
  const resolve = (given) => new Registry([networkMock]).resolve({ tool: 'network_mock', args: given }).input;
  expect(checkMock(resolve(args))).toMatchObject({ status: 201, body: '{"id":1234567890123456789,"price":1.50}' });
  const asText = resolve({ action: 'add', times: '2.0', set: '{"id":1234567890123456789}' });
  expect([asText.times, printExact(asText.set)]).toEqual([2, '{"id":1234567890123456789}']);
});

test('a rule that is written as text means what its typed form does', () => {
  const written = { url: '/a', mode: ' Tamper', status: '+503', delayMs: ' 1_500 ', times: '2.0', remove: 'user.name' };
  expect(checkMock(z.strictObject(writtenMockFields).parse(written))).toEqual({
    url: '/a',
    mode: 'tamper',
    status: 503,
    delayMs: 1500,
    times: 2,
    remove: ['user.name'],
  });
});

test('a recorded removal keeps the other mocks, each with its mode', () => {
  const mocks = new Map();
  const context = { app: () => ({ can: () => ({}) }) };
  const kept = { url: '/kept', mode: 'tamper', status: 500 };
  for (const [id, spec] of Object.entries({ m1: { url: '/gone' }, m2: kept })) {
    const input = { action: 'add', ...spec };
    const { facts } = networkMock.present({ action: 'add', rules: [{ id, spec, hits: 0 }] }, input, context);
    networkMock.record(input, { mocks, facts });
  }
  expect(networkMock.record({ action: 'remove', id: 'm1' }, { mocks, facts: {} })).toEqual([
    { command: 'clearMocks', input: {} },
    { command: 'mock', input: kept },
  ]);
});
