import { expect, test } from 'vitest';
import { namesSecret, SecretFields } from './secret-fields.ts';

const field = (key, more = {}) => ({
  key,
  kind: 'input' as const,
  label: '',
  value: 'abcd',
  frame: { x: 0, y: 100, width: 300, height: 40 },
  ...more,
});

function isSecretAfter(was, now) {
  const fields = new SecretFields();
  fields.mark([{ ...was, secure: true }]);
  return fields.mark([now])[0].revealed === true;
}

test('a name tells a secret field from one that only mentions a secret', () => {
  const secret = [
    'Password *',
    'confirmPasswordInput',
    'password-repeat',
    'Passphrase (optional)',
    'CVV',
    'Card number',
  ];
  const plain = [
    'Password hint',
    'forgot-password-input',
    'Email to reset password',
    'PIN code',
    'Spin',
    'Name on card',
  ];
  expect(secret.filter((name) => !namesSecret(name))).toEqual([]);
  expect(plain.filter(namesSecret)).toEqual([]);
});

test('a masked field stays secret when it is shown, also in a new view', () => {
  expect(isSecretAfter(field('7', { value: '' }), field('7'))).toBe(true);
  expect(isSecretAfter(field('7'), field('9'))).toBe(true);
  expect(isSecretAfter(field('ax:1', { value: '••••' }), field('ax:1'))).toBe(true);
});

test('another field in its place, or with its key, is plain', () => {
  expect(isSecretAfter(field('7'), field('7', { label: 'Town', value: '' }))).toBe(false);
  expect(isSecretAfter(field('7'), field('9', { value: 'Ada Byron' }))).toBe(false);
  expect(isSecretAfter(field('ax:1', { value: '••••' }), field('ax:1', { value: '' }))).toBe(false);
});

test('a plain field is secret for as long as it holds the secret that was typed there', () => {
  const fields = new SecretFields();
  fields.receive('7', '2024');
  const marked = fields.mark([field('7', { value: '2024' }), field('8', { value: '2024' })]);
  expect(marked.map(({ secure }) => secure)).toEqual([true, undefined]);
  expect(fields.mark([field('7', { value: 'tea' })])[0].secure).toBeUndefined();
});
