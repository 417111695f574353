/* oxlint-disable no-control-regex -- escape sequences are what this file is about */
import { PRIVATE_KEY_SIGN } from '../vault/find/private-keys.ts';
import type { Vault } from '../vault/vault.ts';
import type { OutputStream } from './output-stream.ts';

/** Strings (titles, links), control sequences and short escapes, also when the text ends inside one. Node's own stripper leaves most titles in. */
const ESCAPES = /\x1b(?:[\]P_^X][^\x07\x1b]*(?:\x07|\x1b\\)?|\[[0-?]*[ -/]*[@-~]?|[ -/]*[0-~]?)|[\0\x07\x0e\x0f]/g;
/** How far around a range a secret or an escape sequence that crosses its border is looked for. */
const CONTEXT_BYTES = 8192;

export const plainText = (raw: string): string => raw.replace(ESCAPES, '').replace(/(?<!\r)\r+\n/g, '\n');

/** Keeps escape sequences, except on a line where they split a secret. */
export function redactRaw(raw: string, vault: Pick<Vault, 'redact'>): string {
  // Reading the plain text first teaches the vault each secret whole, before an escape sequence can show it half.
  vault.redact(raw.replace(ESCAPES, ''));
  const redacted = vault.redact(raw);
  const hidesSecret = (text: string) => {
    const plain = text.replace(ESCAPES, '');
    return plain !== text && vault.redact(plain) !== plain;
  };
  if (!hidesSecret(redacted)) return redacted;
  return redacted
    .split('\n')
    .map((line) => (hidesSecret(line) ? vault.redact(line.replace(ESCAPES, '')) : line))
    .join('\n');
}

/** A key can be taller than the screen, and its middle looks like nothing, so the vault reads each as it goes by. */
export function learnPrivateKeys(stream: OutputStream, from: number, to: number, vault: Vault): void {
  const recent = stream.bytes(from - CONTEXT_BYTES, to);
  if (!recent.includes(PRIVATE_KEY_SIGN)) return;
  const text = plainText(recent.toString());
  vault.redact(text.slice(text.lastIndexOf('\n', text.indexOf(PRIVATE_KEY_SIGN)) + 1, text.lastIndexOf('\n') + 1));
}

function sharedLength(a: string, b: string): number {
  if (b.startsWith(a)) return a.length;
  let length = 0;
  while (a[length] === b[length]) length++;
  // Two markers begin alike, and are never cut.
  return length - (/\[secret:[\w.-]*$/.exec(a.slice(0, length))?.[0].length ?? 0);
}

/**
 * A range of the stream, redacted. A secret, character or escape sequence that lies across a border
 * belongs to the later range, so that ranges read one after another join up exactly.
 */
export function readRange(stream: OutputStream, from: number, to: number, vault: Vault, keepEscapes: boolean): string {
  // The vault learns from what it redacts, and must not learn a word that a border has cut.
  const atBorder = {
    redact(text: string) {
      const lastWord = Math.max(text.lastIndexOf(' '), text.lastIndexOf('\n')) + 1;
      return vault.redactKnown(vault.redact(text.slice(0, lastWord)) + text.slice(lastWord));
    },
  };
  const upTo = (end: number) => {
    const raw = stream.text(from - CONTEXT_BYTES, end);
    const redactor = end < stream.end ? atBorder : vault;
    return keepEscapes ? redactRaw(raw, redactor) : redactor.redact(plainText(raw));
  };
  const whole = upTo(to + CONTEXT_BYTES);
  return whole.slice(sharedLength(upTo(from), whole), sharedLength(upTo(to), whole));
}

/** The end of the stream, less a character or secret that the program has only begun to write. */
export function settledEnd(stream: OutputStream, vault: Vault): number {
  const tail = stream.bytes(stream.end - CONTEXT_BYTES);
  const text = new TextDecoder().decode(tail, { stream: true });
  const unfinishedCharacter = /[\xc2-\xf4][\x80-\xbf]{0,2}$/.exec(
    tail.toString('latin1', Math.max(0, tail.length - 3)),
  );
  const held = tail.toString().length > text.length ? (unfinishedCharacter?.[0].length ?? 0) : 0;
  return stream.end - held - Buffer.byteLength(text.slice(text.length - vault.unfinishedSecret(text)));
}
