import fs from 'node:fs';
import { tmpdir } from 'node:os';
import path from 'node:path';
import sharp from 'sharp';
import { test as base, expect } from 'vitest';
import { parse } from 'yaml';
import { removeOwnFile, saveBeside, saveFile } from './user-files.ts';

const test = base.extend({
  at: async ({}, use) => {
    const folder = fs.mkdtempSync(path.join(tmpdir(), 'appglass-test-'));
    await use((name) => path.join(folder, name));
    fs.rmSync(folder, { recursive: true });
  },
});
const onPosix = test.skipIf(process.platform === 'win32');
const read = (file) => fs.readFileSync(file, 'utf8');
const modeOf = (file) => fs.statSync(file).mode & 0o777;
const failure = (code) => expect.objectContaining({ code });

const picture = (format, shade) =>
  sharp({ create: { width: 9, height: 9, channels: 3, background: { r: shade, g: 0, b: 0 } } })
    .toFormat(format)
    .toBuffer();
const pixels = (bytes) => sharp(bytes, { failOn: 'warning' }).raw().toBuffer();

test.for([
  ['yaml', (n) => `- inputText: |+\n    é ${n}\n\n`, (bytes) => parse(String(bytes))],
  ['markup', (n) => `<a>é ${n}</a>\n`, (bytes) => String(bytes).replace(/<!--.*-->\n$/, '')],
  ['json', (n) => JSON.stringify({ a: { n } }), (bytes) => JSON.parse(String(bytes)).a],
  ['png', (n) => picture('png', n), pixels],
  ['jpeg', (n) => picture('jpeg', n), pixels],
])('%s of ours means the same, and is replaced until any byte changes', async ([format, make, meaning], { at }) => {
  const [file, first, second] = [at('deep/file'), await make(10), await make(200)];
  saveFile(file, first, { format });
  saveFile(file, second, { format });
  const saved = fs.readFileSync(file);
  expect(await meaning(saved)).toEqual(await meaning(Buffer.from(second)));

  const flipped = [...saved].map((byte, index) => Buffer.from(saved).fill(byte ^ 1, index, index + 1));
  for (const other of [
    ...flipped,
    Buffer.from(second),
    saved.subarray(0, 5),
    Buffer.concat([saved, Buffer.from('x')]),
  ]) {
    fs.writeFileSync(file, other);
    expect(() => saveFile(file, first, { format })).toThrow(failure('exists'));
    expect(fs.readFileSync(file).equals(other)).toBe(true);
  }
});

test("a file stays ours in another folder and with Windows's line ends, but not under another name", ({ at }) => {
  saveFile(at('a/flow.yaml'), '- back\n- back\n', { format: 'yaml' });
  fs.writeFileSync(at('flow.yaml'), read(at('a/flow.yaml')).replaceAll('\n', '\r\n'));
  saveFile(at('flow.yaml'), '- scroll\n', { format: 'yaml' });
  expect(parse(read(at('flow.yaml')))).toEqual(['scroll']);
  fs.renameSync(at('flow.yaml'), at('kept.yaml'));
  expect(() => saveFile(at('kept.yaml'), '- back\n', { format: 'yaml' })).toThrow(failure('exists'));
});

test('a checksum that is kept in the home leaves the content as it is', ({ at }) => {
  const rule = { home: at('home') };
  for (const content of ['[1]', '[2]']) saveFile(at('a.json'), content, rule);
  expect(read(at('a.json'))).toBe('[2]');
  fs.writeFileSync(at('a.json'), '[3]');
  expect(() => saveFile(at('a.json'), '[4]', rule)).toThrow(failure('exists'));
});

test('a name that we made up gives way to an edited file, which is not removed either', ({ at }) => {
  const save = () => saveBeside(at('a.yaml'), '- back\n', 'yaml');
  expect([save(), save()]).toEqual([at('a.yaml'), at('a.yaml')]);
  fs.appendFileSync(at('a.yaml'), '- scroll\n');
  expect([save(), save()]).toEqual([at('a-2.yaml'), at('a-2.yaml')]);
  for (const name of ['a.yaml', 'a-2.yaml', 'absent.yaml']) removeOwnFile(at(name), 'yaml');
  expect(fs.readdirSync(at(''))).toEqual(['a.yaml']);
  expect(parse(read(at('a.yaml')))).toEqual(['back', 'scroll']);
});

test('an empty file is free, and a folder or a read-only file is not, whatever the rule allows', ({ at }) => {
  fs.writeFileSync(at('empty'), '');
  saveFile(at('empty'), 'new', {});
  expect(read(at('empty'))).toBe('new');
  fs.writeFileSync(at('locked'), 'old', { mode: 0o444 });
  for (const name of ['locked', '', 'empty/below'])
    expect(() => saveFile(at(name), 'new', { mayReplace: () => true })).toThrow(failure('cannot_write'));
  expect(read(at('locked'))).toBe('old');
});

onPosix('a new file is private, and an old one keeps its permissions', ({ at }) => {
  saveFile(at('a'), 'old', {});
  expect(modeOf(at('a'))).toBe(0o600);
  fs.chmodSync(at('a'), 0o666);
  saveFile(at('a'), 'new', { mayReplace: () => true });
  expect(modeOf(at('a'))).toBe(0o666);
});

onPosix('links stay links, also those that lead to nothing yet', ({ at }) => {
  fs.symlinkSync('second', at('first'));
  fs.symlinkSync('dotfiles/real', at('second'));
  for (const content of ['old', 'new']) saveFile(at('first'), content, { mayReplace: () => true });
  expect([fs.readlinkSync(at('first')), fs.readlinkSync(at('second'))]).toEqual(['second', 'dotfiles/real']);
  expect(read(at('dotfiles/real'))).toBe('new');
  fs.symlinkSync('loop', at('loop'));
  expect(() => saveFile(at('loop'), 'new', {})).toThrow(failure('cannot_write'));
});
