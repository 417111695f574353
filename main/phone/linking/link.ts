import { createHash, randomUUID } from 'node:crypto';
import { mkdirSync, readFileSync, realpathSync, renameSync, writeFileSync } from 'node:fs';
import path from 'node:path';
import { fileURLToPath } from 'node:url';
import { Inputs, stampOf } from './inputs.ts';
import type { Manifest } from './manifest.ts';
import { foldersUp } from './packages.ts';
import { readManifest } from './read/index.ts';

interface Cached {
  /** The code that read it. Another build of Appglass reads again, so the format needs no migration. */
  reader: string;
  stamps: Record<string, string>;
  manifest: Manifest;
}

const INSTALL_RECORDS = ['package-lock.json', 'yarn.lock', 'pnpm-lock.yaml', 'bun.lock', 'bun.lockb'];
const READER = fileURLToPath(import.meta.url);

function readCache(file: string): Manifest | undefined {
  try {
    const { reader, stamps, manifest } = JSON.parse(readFileSync(file, 'utf8')) as Cached;
    const isFresh = reader === READER && Object.entries(stamps).every(([input, stamp]) => stampOf(input) === stamp);
    return isFresh ? manifest : undefined;
  } catch {
    // A cache that is missing or damaged is made again.
    return undefined;
  }
}

function writeCache(file: string, cached: Cached): void {
  // Several phones may link one project at once.
  const draft = `${file}.${randomUUID()}`;
  try {
    mkdirSync(path.dirname(file), { recursive: true });
    writeFileSync(draft, JSON.stringify(cached));
    renameSync(draft, file);
  } catch {
    // Without a cache, as on a full or read-only disk, the next boot is only slower.
  }
}

/** A project's manifest. It is read again after an install, or after an edit of the project's own native code. */
export function link(given: string, cacheFolder: string): Manifest {
  const project = realpathSync(given);
  const file = path.join(cacheFolder, `${createHash('sha1').update(project).digest('hex')}.json`);
  const cached = readCache(file);
  if (cached) return cached;
  const inputs = new Inputs();
  inputs.watch(READER);
  for (const folder of foldersUp(project))
    for (const name of [...INSTALL_RECORDS, 'node_modules']) inputs.watch(path.join(folder, name));
  const manifest = readManifest(project, inputs);
  writeCache(file, { reader: READER, stamps: inputs.stamps, manifest });
  return manifest;
}
