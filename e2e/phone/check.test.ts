import { mkdirSync, realpathSync, symlinkSync, writeFileSync } from 'node:fs';
import path from 'node:path';
import { expect, onTestFinished, test } from 'vitest';
import { packagePath } from '../../main/base/package.ts';
import { link } from '../../main/phone/linking/link.ts';
import { runCli } from '../support/cli.ts';
import { isolatedEnv } from '../support/engine.ts';
import { scratchFolder } from '../support/scratch.ts';

const spec = (name, members) =>
  `import { TurboModuleRegistry, type TurboModule } from 'react-native';
  export interface Spec extends TurboModule { ${members} }
  export default TurboModuleRegistry.getEnforcing<Spec>('${name}');`;

const turboPackage = (name, version, module, members) => ({
  [`node_modules/${name}/package.json`]: JSON.stringify({ version, codegenConfig: { jsSrcsDir: 'src' } }),
  [`node_modules/${name}/src/Native${module}.ts`]: spec(module, members),
});

/** A project of made-up packages, with React Native's real codegen. */
function project(files, { reactNative = '0.86.3', dependencies = {} } = {}) {
  const scratch = scratchFolder();
  onTestFinished(() => scratch[Symbol.dispose]());
  const folder = path.join(scratch.path, 'app');
  const all = {
    'package.json': JSON.stringify({ dependencies: { 'react-native': '*', ...dependencies } }),
    ...(reactNative && { 'node_modules/react-native/package.json': JSON.stringify({ version: reactNative }) }),
    ...files,
  };
  for (const [name, text] of Object.entries(all)) {
    mkdirSync(path.dirname(path.join(folder, name)), { recursive: true });
    writeFileSync(path.join(folder, name), text);
  }
  const scope = path.join('node_modules', '@react-native');
  if (reactNative)
    symlinkSync(realpathSync(packagePath('resources', 'sample-app', scope)), path.join(folder, scope), 'junction');
  return { folder, check: () => runCli(['phone', '--check'], isolatedEnv(scratch.path), { cwd: folder }) };
}

test("a spec is read by React Native's codegen", () => {
  const members = `log(text: string): void; flush(): Promise<void>; read(): Promise<Object>; any(): Promise<Unknown>;
    now(): number; readonly onTick: EventEmitter<number>;`;
  const { folder } = project(turboPackage('acme', '1.0.0', 'AcmeCxx', members));
  expect(link(folder, path.join(folder, 'cache')).packages.acme.modules.AcmeCxx.methods).toEqual({
    log: { gives: 'nothing', isAsync: false },
    flush: { gives: 'nothing', isAsync: true },
    read: { gives: 'value', isAsync: true },
    any: { gives: 'value', isAsync: true },
    now: { gives: 'value', isAsync: false },
    onTick: { gives: 'event', isAsync: false },
  });
});

test('--check lists what is served, lacking and skipped, and passes', async () => {
  const { code, stdout } = await project({
    ...turboPackage('acme-pay', '1.2.0', 'AcmePay', 'pay(): Promise<string>;'),
    'node_modules/acme-pay/src/PayButtonNativeComponent.ts':
      "export default codegenNativeComponent<Props>('AcmePayButton');",
    ...turboPackage('acme-log', '1.0.0', 'AcmeLog', 'log(): void;'),
    ...turboPackage('acme-torn', '1.0.0', 'AcmeTorn', 'cut(: void;'),
    ...turboPackage('react-native-localize', '3.4.0', 'RNLocalize', 'getCountry(): string;'),
    ...turboPackage('react-native-keychain', '2.0.0', 'RNKeychainManager', 'reset(): void;'),
    'appglass.phone.mjs': 'setInterval(() => {}, 1000); export default { version: 1, modules: { AcmeLog: {} } };',
  }).check();
  expect(stdout).toContain('code for:\n  acme-log 1.0.0, react-native 0.86.3, react-native-localize 3.4.0\n');
  expect(stdout).toContain('  acme-pay 1.2.0: modules AcmePay; views AcmePayButton\n');
  expect(stdout).toContain('Skipped acme-torn: NativeAcmeTorn.ts: Unexpected token');
  expect(stdout).toContain('The phone has react-native-keychain in versions >=9, and the project has 2.0.0.');
  expect(code).toBe(0);
});

test('--check names all that would stop the boot, in one go', async () => {
  const files = {
    ...turboPackage('acme-jsi', '1.0.0', 'AcmeJsi', 'install(): boolean;'),
    'node_modules/acme-jsi/android/CMakeLists.txt': '',
    'appglass.phone.mjs': "export default { version: 2, libraries: [{ package: 'acme-jsi', versions: 'newest' }] };",
  };
  const { code, stdout } = await project(files, { reactNative: '0.72.4', dependencies: { gone: '1' } }).check();
  expect(stdout.split('would not boot:\n')[1].trimEnd().split('\n')).toEqual([
    expect.stringContaining('react-native 0.72.4 is too old'),
    expect.stringContaining('Not installed: gone.'),
    expect.stringContaining('appglass.phone.mjs: libraries[0].versions must be a range'),
    expect.stringContaining('acme-jsi 1.0.0 throws when it is imported, because AcmeJsi.install needs its C++.'),
  ]);
  expect(code).toBe(1);
});

test('--check says so when no package is installed', async () => {
  const { code, stderr } = await project({}, { reactNative: '' }).check();
  expect([code, stderr]).toEqual([1, expect.stringMatching(/react-native is not installed in .*\n.*npm install/)]);
});
