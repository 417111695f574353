import { mkdtempSync, readFileSync, rmSync, writeFileSync } from 'node:fs';
import { tmpdir } from 'node:os';
import path from 'node:path';
import { expect, onTestFinished, test } from 'vitest';
import { printExact } from '../../../shared/exact-json.ts';
import { loadMocks, saveMocks } from './mock-file.ts';

function fileWith(...mocks) {
  const home = mkdtempSync(path.join(tmpdir(), 'appglass-mocks-'));
  onTestFinished(() => rmSync(home, { recursive: true }));
  const file = path.join(home, 'mocks.json');
  writeFileSync(file, `{"version": 1.0, "mocks": [${mocks.join()}]}`);
  return { file, home };
}

test('a body and a value to set keep their spelling through loading and saving', async () => {
  const body = String.raw`{"id":1234567890123456789,"10":1.50,"2":[1e3,-0],"__proto__":"\u00e8\/","body":{}}`;
  const { file, home } = fileWith(
    `{"url": "/a", "status": 201.0, "body": ${body.replaceAll(',', ', /* note */ ')}}`,
    '{"url": "/b", "body": 10.0}',
    '{"url": "/c", "set": {"id": 1234567890123456789, "tag": {"price": 1.50}}}',
  );
  const loaded = await loadMocks(file);
  expect(loaded).toMatchObject([{ status: 201, body }, { body: '10.0' }, {}]);
  expect(printExact(loaded[2].set)).toBe('{"id":1234567890123456789,"tag":{"price":1.50}}');
  await saveMocks(file, loaded, { home, overwrite: true });
  expect(readFileSync(file, 'utf8')).toContain('"id": 1234567890123456789');
  expect(await loadMocks(file)).toEqual(loaded);
});

test.for([
  ['"method": "POST."', '"POST." is not an HTTP method'],
  ['"method": "PSOT"', '"PSOT" is not an HTTP method'],
  ['"method": "*"', '"*" is not an HTTP method'],
  ['"operation": "query Cart"', '"query Cart" is not the name of a GraphQL operation'],
  [`"body": ${'['.repeat(50_000)}`, 'nested more than 200 deep'],
])('a rule that cannot work is refused: %#', async ([field, problem]) => {
  await expect(loadMocks(fileWith(`{"url": "/a", ${field}}`).file)).rejects.toThrow(problem);
});
