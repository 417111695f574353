import { isUtf8 } from 'node:buffer';
import zlib from 'node:zlib';
import { MAX_BODY_BYTES } from '../../../shared/network/content.ts';
import type { RawBody } from '../../../shared/probe/network.ts';
import type { Body } from '../../../shared/timeline/request.ts';

const MAX_INFLATED_BYTES = 16 * MAX_BODY_BYTES;
const INFLATERS: Record<string, (bytes: Buffer, options: { maxOutputLength: number }) => Buffer> = {
  gzip: zlib.gunzipSync,
  'x-gzip': zlib.gunzipSync,
  deflate: zlib.inflateSync,
  br: zlib.brotliDecompressSync,
};

/** Network stacks keep the header after they have decoded the body, so only trying tells. */
function inflate(bytes: Buffer, encoding = ''): Buffer {
  try {
    return INFLATERS[encoding.trim().toLowerCase()]?.(bytes, { maxOutputLength: MAX_INFLATED_BYTES }) ?? bytes;
  } catch {
    // Already decoded, cut short, or too large. The caller's note says so where the bytes are no text.
    return bytes;
  }
}

function toText(bytes: Buffer, contentType: string | undefined, isCut: boolean): string | undefined {
  const charset = /charset="?([\w-]+)/i.exec(contentType ?? '')?.[1];
  if (!charset && !isCut && !isUtf8(bytes)) return undefined;
  try {
    const text = new TextDecoder(charset, { fatal: true }).decode(bytes, { stream: isCut });
    return text.includes('\0') ? undefined : text;
  } catch {
    // Not text in that character set.
    return undefined;
  }
}

/** Readable text where there is some, and otherwise a note that says what the body is. `isOpen` while more may come. */
export function decodeBytes(received: Buffer, raw: RawBody, headers: Record<string, string>, isOpen = false): Body {
  const { 'content-encoding': encoding, 'content-type': contentType = raw.contentType } = headers;
  const plain = inflate(received, encoding);
  const truncated = raw.truncated || plain.length > MAX_BODY_BYTES || undefined;
  const text = toText(plain.subarray(0, MAX_BODY_BYTES), contentType, truncated ?? isOpen);
  const bytes = Math.max(raw.bytes ?? 0, plain.length);
  if (text !== undefined) return { text, bytes, contentType, truncated };
  return {
    bytes,
    contentType,
    note: encoding && plain === received ? `binary, or ${encoding} that could not be decoded` : 'binary',
  };
}

export function decodeBody(raw: RawBody, headers: Record<string, string> = {}): Body {
  const { base64, text, parts, bytes, truncated, note } = raw;
  if (base64 !== undefined) return decodeBytes(Buffer.from(base64, 'base64'), raw, headers);
  const contentType = headers['content-type'] ?? raw.contentType;
  if (parts) return { parts, truncated, contentType: contentType ?? 'multipart/form-data' };
  if (text === undefined) return bytes === 0 ? { text: '', bytes } : { bytes, contentType, note: note ?? 'binary' };
  const size = bytes ?? Buffer.byteLength(text);
  const encoding = headers['content-encoding'];
  // Bytes that the app read as text have lost what decoding would need.
  if (text.includes('\0') || (encoding && text.slice(0, 64).includes('\ufffd')))
    return {
      contentType,
      note: encoding
        ? `${encoding} bytes that the app read as text, which cannot be decoded`
        : 'binary, read by the app as text',
    };
  return {
    text: text.slice(0, MAX_BODY_BYTES),
    bytes: size,
    contentType,
    truncated: truncated || text.length > MAX_BODY_BYTES || undefined,
  };
}
