import { createHash } from 'node:crypto';
import { existsSync, readFileSync, realpathSync, writeFileSync } from 'node:fs';
import { tmpdir } from 'node:os';
import path from 'node:path';
import { packagePath } from '../../main/base/package.ts';
import { startProject } from './app.ts';

/** Fills Metro's cache once, so that no test waits for a cold bundle. The mark lies in the cache, and goes with it. */
export default async function warmMetro() {
  // The cache is keyed by where the packages are and by what they hold.
  const packages = realpathSync(packagePath('resources', 'sample-app', 'node_modules'));
  const key = createHash('sha1')
    .update(packages)
    .update(readFileSync(packagePath('resources', 'sample-app', 'package-lock.json')))
    .digest('hex');
  const mark = path.join(tmpdir(), 'metro-cache', `appglass-${key}`);
  if (existsSync(mark)) return;
  await using project = await startProject();
  const response = await fetch(
    `http://127.0.0.1:${project.port}/index.bundle?platform=android&dev=true&lazy=true&minify=false`,
  );
  const body = await response.text();
  if (!response.ok) throw new Error(`The sample app does not bundle: ${body}`);
  writeFileSync(mark, '');
}
