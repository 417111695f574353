import { mkdirSync, mkdtempSync, rmSync, writeFileSync } from 'node:fs';
import { tmpdir } from 'node:os';
import path from 'node:path';
import vm from 'node:vm';
import { expect, onTestFinished, test, vi } from 'vitest';
import { JsContext } from '../run/js-context.ts';
import { worklets } from './worklets.ts';

/** As little of a value unpacker as will do. A worklet here is its code and one value. */
const UNPACKER = `function (packed, category) {
  return category === 'RemoteFunction' ? { remote: packed } : () => (0, eval)(packed.code)(packed.value);
}`;

function install(version, argument?, folder?) {
  const run = { js: new JsContext(() => {}) };
  run.js.global._WORKLETS_VERSION_JS = version;
  worklets.modules(run, { folder }).WorkletsModule.installTurboModule(argument);
  const proxy = run.js.global.__workletsModuleProxy;
  const clone = proxy.makeShareableClone ?? proxy.createSerializable;
  const worklet = (code, value?) => clone({ __workletHash: clone(1), code: clone(code), value: clone(value) });
  return { ...run, proxy, worklet };
}

test("Reanimated 3's worklets call back into the app", async () => {
  const { js, worklets: runtimes, worklet } = install(undefined, UNPACKER);
  const callback = vm.runInContext('(value) => { globalThis.heard = value; }', js.global);
  const code =
    '({ remote }) => _scheduleRemoteFunctionOnJS(remote, _makeShareableClone([_makeShareableClone(_LABEL)]))';
  runtimes.scheduleOnUi(worklet(code, callback));
  await vi.waitFor(() => expect(js.global.heard).toBe('UI'));
});

test('before 0.9, each runtime gets the unpackers that are in the C++ of the package', () => {
  const folder = mkdtempSync(path.join(tmpdir(), 'worklets-'));
  onTestFinished(() => rmSync(folder, { recursive: true }));
  const resources = path.join(folder, 'Common/cpp/worklets/Resources');
  mkdirSync(resources, { recursive: true });
  writeFileSync(path.join(resources, 'Value.cpp'), `const char code[] =\n R"END(__valueUnpacker = ${UNPACKER})END";`);

  const { proxy, worklet } = install('0.5.1', undefined, folder);
  const name = worklet('() => _createSerializableString(_LABEL)');
  const worker = proxy.createWorkletRuntime('worker', worklet('() => {}'));
  expect([proxy.executeOnUIRuntimeSync(name), proxy.runOnRuntimeSync(worker, name)]).toEqual(['UI', 'worker']);
  expect(() => install('0.5.1')).toThrow("Start the virtual phone in the app's folder");
});
