import fc from 'fast-check';
import { describe, expect, test } from 'vitest';
import { ToolError } from '../base/errors.ts';
import { announcementsIn } from './addresses.ts';
import { encodeKeys } from './keys.ts';
import { MAX_STREAM_BYTES, OutputStream } from './output-stream.ts';

const RUNS = { seed: 7, numRuns: 500 };
const joined = (piece, constraints = {}) => fc.array(piece, constraints).map((pieces) => pieces.join(''));

describe('keys', () => {
  const named = fc.constantFrom(
    ['<Enter>', '\r'],
    ['<tab>', '\t'],
    ['<ESC>', '\x1b'],
    ['<C-c>', '\x03'],
    ['<ctrl+D>', '\x04'],
    ['<M-x>', '\x1bx'],
    ['<S-Tab>', '\x1b[Z'],
    ['<Up>', '\x1b[A'],
    ['<C-Left>', '\x1b[1;5D'],
    ['<F5>', '\x1b[15~'],
  );
  const plain = fc.string({ unit: 'binary' }).map((text) => [text.replaceAll('<', '<lt>'), text]);

  test('any text, with < escaped, and keys between, arrives as it was meant', () => {
    fc.assert(
      fc.property(fc.array(fc.oneof(named, plain)), (parts) => {
        expect(encodeKeys(parts.map(([typed]) => typed).join(''), false)).toBe(parts.map(([, sent]) => sent).join(''));
      }),
      RUNS,
    );
  });

  test('any jumble is sent or refused by name, and no chord is typed out as text', () => {
    const piece = fc.constantFrom(
      ...'< > - + C- M- S- ctrl+ a ? é 😀 F13 Enter Up constructor __proto__'.split(' '),
      ' ',
    );
    fc.assert(
      fc.property(joined(piece), fc.boolean(), (keys, applicationCursor) => {
        let sent = '';
        try {
          sent = encodeKeys(keys, applicationCursor);
        } catch (error) {
          expect(error).toBeInstanceOf(ToolError);
          expect(keys).toContain(error.message.split(' is not a key')[0]);
        }
        expect(sent).not.toMatch(/undefined|function|\[object|<(?:[CMS]-)+[^\s<>]>/u);
      }),
      { ...RUNS, numRuns: 5000, examples: [['<C-😀>', false]] },
    );
  });
});

describe('addresses in output', () => {
  const port = fc.integer({ min: 1, max: 65_535 });
  const token = fc.stringMatching(/^[\w-]{11}$/);
  const announcement = fc.oneof(
    port.map((port) => ({
      line: `› Metro waiting on \x1b[4mexp://192.0.2.1:${port}\x1b[24m`,
      expected: [{ kind: 'metro', port }],
    })),
    port.map((port) => ({ line: `info Starting dev server on port ${port}...`, expected: [{ kind: 'metro', port }] })),
    fc.tuple(port, token).map(([port, token]) => {
      const url = `http://127.0.0.1:${port}/${token}=`;
      return { line: `A Dart VM Service on Pixel 8 is available at: ${url}/`, expected: [{ kind: 'vm-service', url }] };
    }),
    fc.tuple(port, token).map(([port, token]) => {
      const url = `ws://127.0.0.1:${port}/${token}=/ws`;
      const event = { event: 'app.debugPort', params: { appId: '1', wsUri: url } };
      return { line: JSON.stringify([event]), expected: [{ kind: 'vm-service', url }] };
    }),
  );
  const noise = joined(
    fc.oneof(
      fc.constantFrom('\x1b[1m', '\x1b[2K', '\x1b]0;title\x07', '\r', 'Metro', ' server ', '[{"', ':8081', 'VM ', '█'),
      fc.string({ unit: 'grapheme', maxLength: 8 }),
    ),
  ).map((line) => ({ line, expected: [] }));

  function announced(bytes, sizes) {
    const stream = new OutputStream();
    const found = [];
    for (let piece = 0; stream.end < bytes.length; piece++) {
      const from = stream.end;
      stream.append(bytes.subarray(from, from + sizes[piece % sizes.length]));
      found.push(...announcementsIn(stream, from, stream.end, 120));
    }
    return found;
  }
  const sizes = fc.array(fc.integer({ min: 1, max: 90 }), { minLength: 1 });

  test('each is found once and whole, among any noise, however the bytes arrive', () => {
    fc.assert(
      fc.property(fc.array(fc.oneof(announcement, noise)), sizes, (lines, sizes) => {
        const bytes = Buffer.from(lines.map(({ line }) => `${line}\r\n`).join(''));
        expect(announced(bytes, sizes)).toMatchObject(lines.flatMap(({ expected }) => expected));
      }),
      RUNS,
    );
  });

  test('a damaged line gives nothing, or an address that can be used', () => {
    const damage = fc.tuple(fc.nat(90), fc.nat(4), fc.uint8Array({ maxLength: 4 }));
    fc.assert(
      fc.property(announcement, damage, sizes, ({ line }, [at, removed, added], sizes) => {
        const whole = Buffer.from(`${line}\r\n`);
        const bytes = Buffer.concat([whole.subarray(0, at), added, whole.subarray(at + removed), Buffer.from('\n')]);
        for (const { port, url } of announced(bytes, sizes))
          expect(url ? URL.canParse(url) : port > 0 && port < 65_536, url).toBe(true);
      }),
      { ...RUNS, numRuns: 2000 },
    );
  });
});

test('the kept output is the newest, byte for byte, wherever its ring wraps', () => {
  fc.assert(
    fc.property(fc.array(fc.nat(MAX_STREAM_BYTES * 1.5), { maxLength: 5 }), (sizes) => {
      const chunks = sizes.map((size, index) => Buffer.alloc(size, `chunk ${index} of ${size};`));
      const stream = new OutputStream();
      for (const chunk of chunks) stream.append(chunk);
      expect(stream.bytes(0).equals(Buffer.concat(chunks).subarray(-MAX_STREAM_BYTES))).toBe(true);
    }),
    { ...RUNS, numRuns: 50 },
  );
});
