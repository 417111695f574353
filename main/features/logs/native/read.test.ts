import { expect, test } from 'vitest';
import { parseSince } from './read.ts';

test('since takes spans and ISO times, and nothing vaguer', () => {
  expect(parseSince('2026-05-01T10:00:00Z')).toBe(Date.UTC(2026, 4, 1, 10));
  expect(parseSince('2 hours')).toBeLessThan(parseSince('5min'));
  expect(() => parseSince('5')).toThrow('neither');
});
