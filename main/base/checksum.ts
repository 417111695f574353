// A file that Appglass may write again carries a checksum of its name and content, where its format has room for a remark.
// That tells an untouched file of ours from any other, on any machine and with no record kept elsewhere.
import { createHash } from 'node:crypto';
import { crc32 } from 'node:zlib';

const LABEL = 'appglass-checksum';
const DIGITS = 16;
const PNG_END_BYTES = 12;
const JPEG_END_BYTES = 2;
const JPEG_COMMENT = 0xfffe;

interface Carrier {
  /** The remark that holds a checksum. Its length never varies. */
  remark(checksum: string): Buffer;
  /** Where the remark goes. In a file that has one, this is where it ends. */
  place(content: Buffer): number;
  isText: boolean;
}

function uint32(value: number): Buffer {
  const bytes = Buffer.alloc(4);
  bytes.writeUInt32BE(value);
  return bytes;
}

const lastLine = (before: string, after = ''): Carrier => ({
  remark: (checksum) => Buffer.from(`${before} ${LABEL} ${checksum}${after}\n`),
  place: (content) => content.length,
  isText: true,
});

const CARRIERS = {
  /** XML or Markdown. */
  markup: lastLine('<!--', ' -->'),
  yaml: lastLine('#'),
  /** An object with at least one field. */
  json: {
    remark: (checksum) => Buffer.from(`,"checksum":"${checksum}"`),
    place: (content) => content.lastIndexOf('}'),
    isText: true,
  },
  png: {
    remark(checksum) {
      const data = Buffer.from(`${LABEL}\0${checksum}`);
      const chunk = Buffer.concat([Buffer.from('tEXt'), data]);
      return Buffer.concat([uint32(data.length), chunk, uint32(crc32(chunk))]);
    },
    place: (content) => content.length - PNG_END_BYTES,
    isText: false,
  },
  jpeg: {
    remark(checksum) {
      const data = Buffer.from(`${LABEL} ${checksum}`);
      return Buffer.concat([uint32(JPEG_COMMENT * 0x10000 + data.length + 2), data]);
    },
    place: (content) => content.length - JPEG_END_BYTES,
    isText: false,
  },
} satisfies Record<string, Carrier>;

export type FileFormat = keyof typeof CARRIERS;

/** Git on Windows changes a file's line ends, which is no edit. */
export const withPlainLineEnds = (text: Buffer): Buffer =>
  text.includes('\r\n') ? Buffer.from(text.toString('latin1').replaceAll('\r\n', '\n'), 'latin1') : text;

/** The name counts too, because a file that somebody renamed or copied is one that they mean to keep. */
export function addChecksum(name: string, content: Buffer, format: FileFormat): Buffer {
  const { remark, place, isText } = CARRIERS[format];
  const whole = isText ? withPlainLineEnds(content) : content;
  const checksum = createHash('sha256').update(`${name}\0`).update(whole).digest('hex').slice(0, DIGITS);
  return Buffer.concat([whole.subarray(0, place(whole)), remark(checksum), whole.subarray(place(whole))]);
}

export function matchesChecksum(name: string, content: Buffer, format: FileFormat): boolean {
  const { remark, place, isText } = CARRIERS[format];
  const whole = isText ? withPlainLineEnds(content) : content;
  const end = place(whole);
  const start = end - remark('0'.repeat(DIGITS)).length;
  if (start < 0) return false;
  return addChecksum(name, Buffer.concat([whole.subarray(0, start), whole.subarray(end)]), format).equals(whole);
}

/** Whether a text has a checksum line, right or wrong. */
export const mentionsChecksum = (text: string): boolean => text.includes(LABEL);
