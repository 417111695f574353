import { expect, test } from 'vitest';
import { asFrameCode } from './frame-code.ts';

test('all code for a frame has the same length in bytes, and longer code is refused', () => {
  const lengths = ['1', '"é日本"', '"😀"', 'a + '.repeat(1000) + 'a'].map((code) =>
    Buffer.byteLength(asFrameCode(code)),
  );
  expect(new Set(lengths).size).toBe(1);
  expect(() => asFrameCode('x'.repeat(9000))).toThrow('Nothing was run');
});
