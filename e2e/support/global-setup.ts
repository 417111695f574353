import { existsSync, writeFileSync } from 'node:fs';
import { tmpdir } from 'node:os';
import path from 'node:path';
import { startProject } from './app.ts';

/** Fills Metro's cache once, so that no test waits for a cold bundle. The mark lies in the cache, and goes with it. */
export default async function warmMetro() {
  const mark = path.join(tmpdir(), 'metro-cache', 'appglass-warm');
  if (existsSync(mark)) return;
  await using project = await startProject();
  const response = await fetch(
    `http://127.0.0.1:${project.port}/index.bundle?platform=android&dev=true&lazy=true&minify=false`,
  );
  const body = await response.text();
  if (!response.ok) throw new Error(`The sample app does not bundle: ${body}`);
  writeFileSync(mark, '');
}
