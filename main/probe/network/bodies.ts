import { isMediaType, isTextType, MAX_BODY_BYTES } from '../../../shared/network/content.ts';
import type { RawBody } from '../../../shared/probe/network.ts';
import type { Body, FormPart } from '../../../shared/timeline/request.ts';
import { peek } from '../peek.ts';

const BASE64 = 'ABCDEFGHIJKLMNOPQRSTUVWXYZabcdefghijklmnopqrstuvwxyz0123456789+/';
/** Encoding bytes in JavaScript costs the app's thread, so less is kept of those that may not be text. */
const MAX_UNTYPED_BYTES = 64 * 1024;
const PART_HEAD_BYTES = 128;
const MAX_FORM_PARTS = 200;
const MAX_FIELD_CHARS = 16_384;

/** Older Hermes has no `btoa`. */
export function toBase64(bytes: ArrayLike<number>): string {
  const groups: string[] = [];
  for (let at = 0; at < bytes.length; at += 3) {
    const bits = ((bytes[at] ?? 0) << 16) | ((bytes[at + 1] ?? 0) << 8) | (bytes[at + 2] ?? 0);
    groups.push(
      BASE64.charAt(bits >> 18) +
        BASE64.charAt((bits >> 12) & 63) +
        (at + 1 < bytes.length ? BASE64.charAt((bits >> 6) & 63) : '=') +
        (at + 2 < bytes.length ? BASE64.charAt(bits & 63) : '='),
    );
  }
  return groups.join('');
}

/** One character for each byte of the text in UTF-8. Older Hermes has no `TextEncoder`. */
const utf8Of = (text: string) =>
  unescape(
    encodeURIComponent(
      text.replace(/[\ud800-\udbff][\udc00-\udfff]|[\ud800-\udfff]/g, (units) => (units.length > 1 ? units : '\ufffd')),
    ),
  );

export const toUtf8 = (text: string): Uint8Array<ArrayBuffer> =>
  new Uint8Array(
    utf8Of(text)
      .split('')
      .map((character) => character.charCodeAt(0)),
  );

export const toBlob = (body: string | Blob | ArrayBuffer, type?: string): Blob =>
  typeof body === 'string' ? new Blob([body], { type }) : (body as Blob);
export const toBuffer = (body: string | Blob | ArrayBuffer): ArrayBuffer =>
  typeof body === 'string' ? toUtf8(body).buffer : (body as ArrayBuffer);

export const textBody = (text: string): RawBody =>
  text.length > MAX_BODY_BYTES
    ? { text: text.slice(0, MAX_BODY_BYTES), bytes: text.length, truncated: true }
    : { text };

export function bytesBody(view: Uint8Array, contentType?: string): RawBody {
  const bytes = view.length;
  if (isMediaType(contentType) || (!isTextType(contentType) && bytes > MAX_UNTYPED_BYTES)) return { bytes };
  return { base64: toBase64(view.subarray(0, MAX_BODY_BYTES)), bytes, truncated: bytes > MAX_BODY_BYTES };
}

/** React Native holds an `arraybuffer` response as base64 until the app asks for it. */
export function base64Body(base64: string, contentType?: string): RawBody {
  const bytes = (base64.length / 4) * 3 - (base64.slice(-2).split('=').length - 1);
  if (isMediaType(contentType) || (!isTextType(contentType) && bytes > MAX_BODY_BYTES)) return { bytes };
  return { base64: base64.slice(0, Math.floor(MAX_BODY_BYTES / 3) * 4), bytes, truncated: bytes > MAX_BODY_BYTES };
}

const isBlob = (value: unknown): value is Blob => typeof Blob === 'function' && value instanceof Blob;

function readBlob(blob: Blob, contentType: string | undefined, done: (body: RawBody) => void): void {
  const bytes = blob.size;
  const truncated = bytes > MAX_BODY_BYTES;
  if (!bytes || isMediaType(contentType) || (truncated && !isTextType(contentType)))
    return done({ bytes, contentType });
  const reader = new FileReader();
  reader.onload = () => {
    const url = reader.result as string;
    done({ base64: url.slice(url.lastIndexOf(',') + 1), bytes, contentType, truncated });
  };
  reader.onerror = () => done({ bytes, contentType, note: 'the app released it before it could be read' });
  reader.readAsDataURL(truncated ? blob.slice(0, MAX_BODY_BYTES) : blob);
}

interface AnyForm {
  _parts?: [string, unknown][];
  getParts?(): { fieldName: string; string?: string }[];
  entries?(): Iterator<[string, unknown]>;
  append?: unknown;
}

const isForm = (body: AnyForm) => Boolean(body.getParts ?? (body.append && body.entries));
const isSearchParams = (body: unknown): body is URLSearchParams =>
  typeof URLSearchParams === 'function' && body instanceof URLSearchParams;

/** React Native's forms have parts; a browser's and Expo's have only an iterator. */
function formBody(form: AnyForm, maxFieldChars = MAX_FIELD_CHARS): RawBody {
  const entries =
    form._parts ??
    form.getParts?.().map((part): [string, unknown] => [part.fieldName, part.string ?? part]) ??
    Array.from({ [Symbol.iterator]: () => form.entries?.() } as Iterable<[string, unknown]>);
  const parts = entries.slice(0, MAX_FORM_PARTS).map(([name, value]): FormPart => {
    if (typeof value !== 'object' || !value || Array.isArray(value)) {
      const text = String(value);
      return text.length > maxFieldChars ? { name, bytes: text.length } : { name, value: text };
    }
    const file = value as { name?: string; uri?: string; type?: string; size?: number };
    return { name, fileName: file.name ?? file.uri?.slice(0, 200) ?? 'blob', contentType: file.type, bytes: file.size };
  });
  return { parts, truncated: entries.length > parts.length };
}

/** The bytes of any body. For a form that is an estimate, because only the platform knows its encoding and its files. */
export function sizeOf(body: unknown): number {
  const { text, parts } = wholeBody(body, Infinity) ?? {};
  if (text !== undefined) return utf8Of(text).length;
  if (parts) return parts.reduce((sum, part) => sum + PART_HEAD_BYTES + (part.bytes ?? sizeOf(part.value ?? '')), 0);
  const { size, byteLength } = body as { size?: number; byteLength?: number };
  return size ?? byteLength ?? 0;
}

/** The text or the fields of a request's body, uncut, where they can be had at once. */
export function wholeBody(body: unknown, maxChars: number): Body | undefined {
  const text = isSearchParams(body) ? body.toString() : body;
  if (typeof text === 'string') return text.length > maxChars ? undefined : { text };
  return body && isForm(body) ? formBody(body, maxChars) : undefined;
}

/** Describes any value that can be a body, without consuming it. `done` runs at once for all but a blob. */
export function readBody(body: unknown, contentType: string | undefined, done: (body?: RawBody) => void): void {
  if (body === undefined || body === null) return done();
  if (typeof body === 'string') return done(textBody(body));
  if (isBlob(body)) return readBlob(body, contentType ?? (body.type || undefined), done);
  if (body instanceof ArrayBuffer) return done(bytesBody(new Uint8Array(body), contentType));
  if (ArrayBuffer.isView(body))
    return done(bytesBody(new Uint8Array(body.buffer, body.byteOffset, body.byteLength), contentType));
  if (isSearchParams(body))
    return done({ ...textBody(body.toString()), contentType: 'application/x-www-form-urlencoded' });
  if (isForm(body)) return done(formBody(body));
  done({ note: 'a stream or file, which only the app can read' });
}

export function addHeader(headers: Record<string, string>, name: string, value: unknown): void {
  const key = name.toLowerCase();
  // Turning an object into text would run the app's code once more.
  const text = typeof value === 'object' && value && !Array.isArray(value) ? '[object]' : String(value);
  headers[key] = Object.prototype.hasOwnProperty.call(headers, key) ? `${headers[key]}, ${text}` : text;
}

/** Any of the shapes that `fetch` takes or gives, with names in lower case. An iterator is left for the app's `fetch` to use up. */
export function headersOf(given: unknown): Record<string, string> {
  const headers: Record<string, string> = {};
  const add = (value: unknown, name: string) => addHeader(headers, name, value);
  if (Array.isArray(given)) (given as [string, unknown][]).forEach(([name, value]) => add(value, name));
  else if (typeof (given as Iterator<unknown> | undefined)?.next === 'function') return headers;
  else if (typeof (given as Headers | undefined)?.forEach === 'function') (given as Headers).forEach(add);
  else if (given) Object.keys(given).forEach((name) => add(peek(given, name) ?? '[unread]', name));
  return headers;
}
