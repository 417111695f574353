import { createHash } from 'node:crypto';
import { readFileSync } from 'node:fs';
import { expect, test } from 'vitest';
import { packagePath } from '../base/package.ts';
import { Vault } from './vault.ts';

const SEEDS = Number(process.env.CORPUS_SEEDS ?? 3);
const [LOWER, UPPER, DIGITS] = ['abcdefghijklmnopqrstuvwxyz', 'ABCDEFGHIJKLMNOPQRSTUVWXYZ', '0123456789'];
const ALPHABETS = {
  hex: `${DIGITS}abcdef`,
  lower: LOWER + DIGITS,
  upper: UPPER + DIGITS,
  letters: LOWER + UPPER,
  mixed: LOWER + UPPER + DIGITS,
  base64x: `${LOWER}${UPPER}${DIGITS}+/`,
};
const RANDOM = `(?:${Object.keys(ALPHABETS).join('|')})\\d+|uuid|jwt|basic`;

/** The corpus holds no string that looks like a real key, which a scanner would stop at. They are made here. */
function generator(seed) {
  let count = 0;
  const random = (alphabet, length) =>
    Array.from(
      createHash('shake256', { outputLength: length }).update(`${seed} ${count++}`).digest(),
      (byte) => alphabet[byte % alphabet.length],
    ).join('');
  const encoded = (claims) => Buffer.from(JSON.stringify(claims)).toString('base64url');
  const make = (kind) => {
    if (kind === 'uuid') return [8, 4, 4, 4, 12].map((length) => random(ALPHABETS.hex, length)).join('-');
    if (kind === 'jwt') return `${encoded({ alg: 'HS256' })}.${encoded({ sub: make('hex8') })}.${make('mixed43')}`;
    if (kind === 'basic') return Buffer.from(`ada:${make('mixed10')}`).toString('base64');
    const [, alphabet, length] = /^(.*\D)(\d+)$/.exec(kind);
    return random(ALPHABETS[alphabet], Number(length));
  };
  return (text) =>
    text.replace(new RegExp(`\\{(${RANDOM})\\}|(?<=«)(${RANDOM})(?=»)`, 'g'), (_all, inner, whole) =>
      make(inner ?? whole),
    );
}

const read = (name) => readFileSync(packagePath('e2e', 'fixtures', 'vault', name), 'utf8').replace(/^#.*\n/gm, '');
const versionsOf = (texts) => Array.from({ length: SEEDS }, (_, seed) => texts.map(generator(seed))).flat();

test('each credential of the corpus is masked, and the text around it is kept', () => {
  const texts = versionsOf(
    read('credentials.txt')
      .replace(/^\n|\n$/g, '')
      .split('\n\n'),
  );
  const missed = texts.flatMap((marked) => {
    const redacted = new Vault(true).redact(marked.replace(/[«»]/g, ''));
    const parts = marked.split(/[«»]/);
    const around = parts.filter((_part, at) => at % 2 === 0).join('\0');
    const leaks = parts.some((part, at) => at % 2 && [part.slice(0, 12), part.slice(-12)].some((end) => isLeft(end)));
    function isLeft(piece) {
      return redacted.replace(/\[secret:.*?\]/g, '').split(piece).length > around.split(piece).length;
    }
    const isKept = redacted.startsWith(parts[0]) && redacted.endsWith(parts.at(-1));
    return leaks || !isKept ? redacted : [];
  });
  expect(missed, `of ${texts.length}`).toEqual([]);
});

test('no ordinary line of the corpus is changed, though ordinary passwords are known', () => {
  const lines = versionsOf(read('ordinary.txt').replace(/\n$/, '').split('\n'));
  const vault = new Vault(true);
  for (const password of ['password', 'test', 'admin', '2024', 'password123']) vault.learnPassword(password);
  const changed = lines.flatMap((line) => (vault.redact(line) === line ? [] : vault.redact(line)));
  expect(changed, `of ${lines.length}`).toEqual([]);
});
