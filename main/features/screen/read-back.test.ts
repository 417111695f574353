import { expect, test } from 'vitest';
import { readBack, readElsewhere } from './read-back.ts';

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

test.for([
  ['7700900', '+44 7700 900'],
  ['7700900', '+447700900'],
  ['4', '+44 4'],
  ['', '+44 '],
  ['12', 'EUR 12.00'],
  ['70', '70 kg'],
  ['example.org', 'https://example.org'],
  ['0412', '04/12/YYYY'],
])('%s with the prefix or suffix of %s is verified', ([text, value]) => {
  expect(check(text, { value })).toEqual({ evidence: expect.stringContaining('applied its mask') });
});

test.for([
  ['1250', '12.50'],
  ['1250', '12,50 EUR'],
  ['50', '0.50'],
  ['500', '1,500'],
  ['12', '12.5'],
  ['12', '12 12'],
  ['hello', 'helo'],
  ['hello', 'hhello'],
  ['red', 'red, red'],
  ['hello', ''],
  ['', 'old '],
])('%s that reads %s differs', ([text, value]) => {
  expect(check(text, { value }).errorCode).toBe('text_differs');
});

test('text that was not erased is no prefix, and a cut is named', () => {
  expect(check('new', { value: 'old new' }, { erased: 'Old text' }).errorCode).toBe('text_differs');
  expect(check('hello', { value: 'hel', maxLength: 3 })).toEqual({
    evidence: expect.stringContaining('maxLength of 3'),
    errorCode: 'text_truncated',
  });
});

test('text that left its field counts only where the screen shows it', () => {
  const field = { key: 'a', kind: 'input', value: 'blue' };
  const seen = (text, ...labels) =>
    readElsewhere(
      { elements: [{ key: 0, kind: 'text', label: 'Pick red' }] },
      { elements: [field, ...labels.map((label, key) => ({ key, kind: 'text', label }))] },
      field,
      { text },
    )?.evidence;
  expect(seen('red, blue', 'Pick red', '#Red')).toContain('moved "red, " out of the field');
  expect(seen('red, blue', 'Pick red')).toBeUndefined();
  expect(seen('skyblue', 'Pick red', 'sky')).toBeUndefined();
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
