import { mkdtempSync, readFileSync, rmSync, writeFileSync } from 'node:fs';
import { tmpdir } from 'node:os';
import path from 'node:path';
import { XMLParser, XMLValidator } from 'fast-xml-parser';
import { expect, test } from 'vitest';
import { saveFile } from '../../base/user-files.ts';
import { JUNIT_FILE, toJUnit } from './junit.ts';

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

test('a report replaces an earlier one, with a checksum or from before there was one, and nothing else', ({
  onTestFinished,
}) => {
  const folder = mkdtempSync(path.join(tmpdir(), 'appglass-test-'));
  onTestFinished(() => rmSync(folder, { recursive: true }));
  const file = path.join(folder, 'junit.xml');
  const report = (name) => toJUnit([{ name, file: 'a.yaml', durationMs: 1, log: '' }]);
  writeFileSync(file, report('first'));
  for (const name of ['second', 'third']) saveFile(file, report(name), JUNIT_FILE);
  const saved = readFileSync(file, 'utf8');
  expect(saved).toContain('name="third"');
  for (const other of [
    saved.replace('third', 'mine'),
    '- tapOn: Pay\n',
    '<?xml version="1.0"?><testsuites name="jest" />',
  ]) {
    writeFileSync(file, other);
    expect(() => saveFile(file, report('fourth'), JUNIT_FILE)).toThrow('left as it is');
  }
});
