import fc from 'fast-check';
import { expect, test } from 'vitest';
import { Matcher } from './matcher.ts';

const word = fc.string({ unit: fc.constantFrom('a', 'b', '7', 'é'), minLength: 4, maxLength: 20 });
const places = (spans) => spans.map(({ start, handle }) => `${start} ${handle}`).sort();

test('it finds what a plain search finds, whatever has been added and removed', () => {
  fc.assert(
    fc.property(fc.uniqueArray(word, { maxLength: 12 }), fc.array(word), fc.nat(12), (words, filler, removed) => {
      const matcher = new Matcher();
      const needles = words.map((text) => ({ text, handle: text, isWord: false }));
      for (const needle of needles) matcher.add(needle);
      for (const needle of needles.splice(0, removed)) matcher.remove(needle);
      const text = words.map((each, at) => each + (filler[at] ?? '')).join('');
      const expected = needles.flatMap(({ handle }) =>
        Array.from(text, (_, start) => ({ start, handle })).filter(({ start }) => text.startsWith(handle, start)),
      );
      expect(places(matcher.find(text))).toEqual(places(expected));
    }),
    { seed: 1618, numRuns: 200 },
  );
});
