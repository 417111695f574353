import { mkdirSync, readdirSync, realpathSync, symlinkSync, writeFileSync } from 'node:fs';
import path from 'node:path';
import { expect, test } from 'vitest';
import { packagePath } from '../../main/base/package.ts';
import { link } from '../../main/phone/linking/link.ts';
import { scratchFolder } from '../support/scratch.ts';
import { median, record } from './measure.ts';

const NATIVE_PACKAGES = 60;
/** Real packages of each kind and of several sizes. They are installed again under other names, up to the count. */
const REPEATED = ['expo-image', 'react-native-safe-area-context', 'expo-font', 'react-native-svg', 'expo-secure-store'];

test(`the manifest of a project with ${NATIVE_PACKAGES} native packages`, async () => {
  using scratch = scratchFolder();
  const real = realpathSync(packagePath('e2e', 'fixtures', 'expo-packages', 'node_modules'));
  const [project, cache] = ['app', 'cache'].map((name) => path.join(scratch.path, name));
  const install = (name, as) => symlinkSync(path.join(real, name), path.join(project, 'node_modules', as), 'junction');
  mkdirSync(path.join(project, 'node_modules'), { recursive: true });
  writeFileSync(path.join(project, 'package.json'), '{}');
  for (const name of readdirSync(real).filter((entry) => !entry.startsWith('.'))) install(name, name);
  for (let copy = 0; copy < 40; copy++) install(REPEATED[copy % REPEATED.length], `copy-${copy}`);

  // Only once, since a second time would find the parsers loaded.
  const began = performance.now();
  const { packages, skipped } = link(project, cache);
  const cold = performance.now() - began;
  expect(skipped).toEqual([]);
  expect(Object.keys(packages).length).toBeGreaterThanOrEqual(NATIVE_PACKAGES);
  const cached = await median(11, () => link(project, cache));
  const work = `virtual phone: linking ${NATIVE_PACKAGES} native packages`;
  record({ work: `${work}, cold`, ours: cold, target: 'under 3000 ms', met: cold < 3000 });
  record({ work: `${work}, cached`, ours: cached, target: 'under 100 ms', met: cached < 100 });
});
