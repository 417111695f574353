import { expect, test } from 'vitest';
import { readBack } from './read-back.ts';

const check = (text, field, more = {}) =>
  readBack(field, { text, expected: text, masked: false, hidden: false, ...more });

test.for([
  ['ada', 'ada', 'read back exactly'],
  ['ada', 'Ada', 'changed the case'],
  ["it's", 'it’s', 'restyled the punctuation'],
  ['42424242', '4242 4242', 'changed the spacing'],
  ['5551234', '(555) 123-4', 'applied its mask'],
])('%s that reads %s is verified', ([text, value, words]) => {
  expect(check(text, { value })).toEqual({ evidence: expect.stringContaining(words) });
});

test('another number, or a lost key, is a difference that writing directly may mend', () => {
  expect(check('1250', { value: '12.50' })).toMatchObject({ errorCode: 'text_differs', mayRetry: true });
  expect(check('hello', { value: 'helo' })).toMatchObject({ errorCode: 'text_differs', mayRetry: true });
});

test('a field that emptied itself, or cut the text, is not typed into again', () => {
  expect(check('hello', { value: '' })).toMatchObject({ errorCode: 'text_differs', mayRetry: false });
  expect(check('hello', { value: 'hel', maxLength: 3 })).toEqual({
    evidence: expect.stringContaining('maxLength of 3'),
    errorCode: 'text_truncated',
  });
});

test('a keyboard layout of another script is named', () => {
  expect(check('hello', { value: 'руддщ' }).evidence).toContain('keyboard layout');
});

test('a hidden text is counted and never quoted', () => {
  expect(check('hunter2', { value: 'Hunter2' }, { hidden: true })).toMatchObject({
    evidence: 'it holds 7 characters instead',
    errorCode: 'text_differs',
  });
});

test('what cannot be read back is said to be so', () => {
  expect(check('a', undefined)).toEqual({ evidence: 'the field has gone, so it was not read back' });
  expect(check('ab', { value: '••' }, { masked: true }).evidence).toMatch(/cannot be read back; it shows 2 characters/);
  expect(check('b', { value: 'ab' }, { expected: undefined }).evidence).toContain('earlier text could not be read');
});
