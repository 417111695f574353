import { mkdtempSync, realpathSync, rmSync } from 'node:fs';
import { tmpdir } from 'node:os';
import path from 'node:path';

/** A temporary folder. All lie at the same depth, so Metro's cache serves every copy of an app. */
export function scratchFolder() {
  const folder = realpathSync(mkdtempSync(path.join(tmpdir(), 'appglass-test-')));
  return { path: folder, [Symbol.dispose]: () => rmSync(folder, { recursive: true, force: true, maxRetries: 5 }) };
}
