import { execSync } from 'node:child_process';
import { readdirSync, readFileSync, statSync } from 'node:fs';
import path from 'node:path';
import { getMainFileMatchers } from 'app-builder-lib/out/fileMatcher.js';
import { doMergeConfigs } from 'app-builder-lib/out/util/config/config.js';
import { expect, test } from 'vitest';
import { parse } from 'yaml';
import { packagePath } from '../../main/base/package.ts';
import manifest from '../../package.json' with { type: 'json' };
import { folderWith } from '../flows/support.ts';

const SHIPPED = [
  'LICENSE',
  'dist/chunks/a.js',
  'dist/cli.js',
  'package.json',
  'resources/dart/run.dart',
  'resources/guides/flows.md',
  'resources/icons/icon.png',
  'resources/sample-app/package-lock.json',
  'resources/sample-app/src/App.tsx',
  'resources/skill/SKILL.md',
];
const NPM_ONLY = ['CHANGELOG.md', 'README.md'];
const LEFT_OUT = [
  '.env',
  '.env.local',
  'appglass-results/1-a.appglass',
  'dist/.env',
  'docs/setup.md',
  'e2e/a.test.ts',
  'main/engine.ts',
  'notes.txt',
  'resources/build/entitlements.mac.plist',
  'resources/certificate.p12',
  'resources/sample-app/.appglass/mocks.json',
  'resources/sample-app/.env',
  'resources/sample-app/metro.log',
  'resources/sample-app/node_modules/react/index.js',
];

/** A checkout as a developer leaves it. It has no scripts, so that packing builds nothing. */
const usedCheckout = () =>
  folderWith({
    ...Object.fromEntries([...SHIPPED, ...NPM_ONLY, ...LEFT_OUT].map((file) => [file, ''])),
    '.gitignore': readFileSync(packagePath('.gitignore')),
    'package.json': JSON.stringify({ ...manifest, scripts: {} }),
  });

test('the npm package holds the build and the resources, and nothing else of the checkout', () => {
  using checkout = usedCheckout();
  const [{ files }] = JSON.parse(
    execSync('npm pack --dry-run --json --offline', { cwd: checkout.path, encoding: 'utf8' }),
  );
  expect(new Set(files.map((file) => file.path))).toEqual(new Set([...SHIPPED, ...NPM_ONLY]));
});

// Only the Linux package can be built around a stand-in, so electron-builder's own matchers answer for all three.
test.for(['mac', 'win', 'linux'])('so does the desktop package for %s', (system) => {
  using checkout = usedCheckout();
  const config = doMergeConfigs([parse(readFileSync(packagePath('electron-builder.yml'), 'utf8'))]);
  const info = { projectDir: checkout.path, buildResourcesDir: 'resources/build', config, debugLogger: {} };
  const matchers = getMainFileMatchers(
    checkout.path,
    'app',
    String,
    config[system],
    { info },
    checkout.at('release'),
    false,
  );
  const taken = (folder, filter) =>
    readdirSync(folder)
      .map((name) => path.join(folder, name))
      .filter((file) => filter(file, statSync(file)))
      .flatMap((file) =>
        statSync(file).isDirectory() ? taken(file, filter) : path.relative(checkout.path, file).replaceAll('\\', '/'),
      );
  expect(new Set(matchers.flatMap((matcher) => taken(checkout.path, matcher.createFilter())))).toEqual(
    new Set(SHIPPED),
  );
});
