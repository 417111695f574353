import { XMLParser, XMLValidator } from 'fast-xml-parser';
import { expect, test } from 'vitest';
import { toJUnit } from './junit.ts';

test("an app's text stays text in a JUnit report", () => {
  const xml = toJUnit([
    { name: 'a "b" <c>', file: 'a&b.yaml', durationMs: 1500, log: '', failure: ']]></failure>\u001b[31m & 東京' },
  ]);
  expect(XMLValidator.validate(xml)).toBe(true);
  expect(new XMLParser({ ignoreAttributes: false }).parse(xml).testsuites.testsuite.testcase).toMatchObject({
    '@_name': 'a "b" <c>',
    '@_time': '1.500',
    failure: { '#text': ']]></failure>\uFFFD[31m & 東京' },
  });
});
