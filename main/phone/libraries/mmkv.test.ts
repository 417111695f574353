import { mkdtempSync, rmSync } from 'node:fs';
import { tmpdir } from 'node:os';
import path from 'node:path';
import { expect, onTestFinished, test, vi } from 'vitest';
import { JsContext } from '../run/js-context.ts';
import { Storage } from '../storage.ts';
import { mmkv3, mmkv4 } from './mmkv.ts';
import { nitro } from './nitro.ts';

/** Gives a function that starts a run on one phone. */
function phone() {
  const root = mkdtempSync(path.join(tmpdir(), 'mmkv-'));
  onTestFinished(() => rmSync(root, { recursive: true }));
  return () => ({ js: new JsContext(() => {}), storage: new Storage(root, 'app'), hybridObjects: new Map() });
}

function factoryOf(run) {
  void mmkv4.modules(run);
  nitro.modules(run, { version: '0.33.0' }).NitroModules.install();
  return run.js.global.NitroModulesProxy.createHybridObject('MMKVFactory');
}

test('each kind of value outlasts the run, and version 4 opens what version 3 stored', () => {
  const start = phone();
  const long = 'é'.repeat(9000);
  const before = mmkv3.modules(start()).MmkvCxx.createMMKV({ id: 'a/../b' });
  for (const entry of Object.entries({ long, number: -1.5, yes: true, bytes: Uint8Array.of(7, 8).buffer }))
    before.set(...entry);

  const after = factoryOf(start()).createMMKV({ id: 'a/../b' });
  expect([after.getString('long'), after.getNumber('number'), after.getBoolean('yes')]).toEqual([long, -1.5, true]);
  expect([...new Uint8Array(after.getBuffer('bytes'))]).toEqual([7, 8]);
  expect([after.getString('absent'), after.length]).toEqual([undefined, 4]);
});

test('a value that is read as another type is misread, not converted', () => {
  const storage = factoryOf(phone()()).createMMKV({ id: 'a' });
  storage.set('number', 42);
  storage.set('text', '42');
  expect([storage.getString('number'), storage.getNumber('text')]).toEqual(['', undefined]);
});

test('instances with one id share values and listeners, and others do not', async () => {
  const factory = factoryOf(phone()());
  const [first, second, other] = ['a', 'a', 'b'].map((id) => factory.createMMKV({ id }));
  const heard = [];
  second.addOnValueChangedListener((key) => heard.push(key));
  other.set('elsewhere', 1);
  first.set('name', 'Ada');
  await vi.waitFor(() => expect(heard).toEqual(['name']));
  expect([second.getString('name'), other.contains('name')]).toEqual(['Ada', false]);
  expect([factory.deleteMMKV('a'), factory.existsMMKV('a'), first.contains('name')]).toEqual([true, false, false]);
});

test('a read-only instance, an object and an empty key are refused', () => {
  const factory = factoryOf(phone()());
  expect(() => factory.createMMKV({ id: 'a', readOnly: true }).set('key', 1)).toThrow('read-only');
  expect(() => factory.createMMKV({ id: 'a' }).set('key', {})).toThrow('is not a boolean');
  expect(() => factory.createMMKV({ id: 'a' }).set('', 1)).toThrow('not empty');
});
