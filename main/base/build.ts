import { createHash } from 'node:crypto';
import { existsSync, readFileSync } from 'node:fs';
import { packagePath } from './package.ts';

/** Names the code that is installed now. `cli.js` names its chunks by their content, so it stands for them all. */
export function installedBuild(): string {
  const hash = createHash('sha256');
  for (const file of [packagePath('dist', 'cli.js'), packagePath('dist', 'probe.js')])
    if (existsSync(file)) hash.update(readFileSync(file));
  return hash.digest('hex').slice(0, 12);
}
