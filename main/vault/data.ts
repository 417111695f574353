import { judge, type Finding } from './find.ts';
import { findInHeader } from './headers.ts';
import { sensitivityOf } from './names.ts';

/** Masks a text, given what its place already shows to be a credential. */
type Redact = (text: string, findings?: Finding[]) => string;

const SUSPECT_FIELD = /token|secret|pass|pwd|key|jwt|auth|credential/i;
/** Shorter keys are the names of fields, and there are many. */
const MIN_SCANNED_KEY_CHARS = 16;

function redactHeaders(headers: object, redact: Redact): object {
  return Object.fromEntries(
    Object.entries(headers).map(([name, value]) => [
      name,
      typeof value === 'string' ? redact(value, findInHeader(name, value)) : redactData(value, redact),
    ]),
  );
}

function redactField(name: string, value: unknown, redact: Redact): unknown {
  if (typeof value === 'object' && value && !Array.isArray(value) && /^(request|response)?headers$/i.test(name))
    return redactHeaders(value, redact);
  // A tool's `secret` argument holds a handle.
  const verdict =
    typeof value === 'string' &&
    name !== 'secret' &&
    SUSPECT_FIELD.test(name) &&
    judge(sensitivityOf(name), value, 'text');
  return verdict
    ? redact(value, [{ start: 0, end: value.length, name, value, ...verdict }])
    : redactData(value, redact);
}

export function redactData(data: unknown, redact: Redact): unknown {
  if (typeof data === 'string') return redact(data);
  if (Array.isArray(data)) return data.map((item) => redactData(item, redact));
  if (typeof data !== 'object' || data === null) return data;
  return Object.fromEntries(
    Object.entries(data).map(([key, value]) => [
      key.length < MIN_SCANNED_KEY_CHARS ? key : redact(key),
      redactField(key, value, redact),
    ]),
  );
}
