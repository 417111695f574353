// Imports point one way; docs/architecture.md says why.
import { readdirSync, readFileSync } from 'node:fs';
import path from 'node:path';
import { ROOT } from './setup.js';

const LAYERS = [
  'base',
  'vault',
  'timeline',
  'imaging',
  'terminals',
  'devices',
  'runtimes',
  'apps',
  'calls',
  'flows',
  'tools',
  'server',
  'engine.ts',
  'cli',
  'desktop',
].map((name) => `main/${name}`);
const IMPORT = /(?:\bfrom |\bimport\(?\s*)'([^']+)'/g;

/** @param {string} file */
const areaOf = (file) =>
  file
    .split('/')
    .slice(0, file.startsWith('main/') ? 2 : 1)
    .join('/');

/**
 * @param {string} file
 * @param {string} specifier
 */
function isAllowed(file, specifier) {
  const from = areaOf(file);
  if (specifier === 'electron') return from === 'main/desktop' || from === 'preload';
  if (!specifier.startsWith('.')) return from !== 'main/probe';
  const to = areaOf(path.posix.join(path.posix.dirname(file), specifier));
  if (to === from || to === 'shared' || to === 'package.json') return true;
  // The command line starts the phone, in a process that holds no engine.
  if (to === 'main/phone') return from === 'main/cli';
  return LAYERS.includes(to) && LAYERS.indexOf(to) < LAYERS.indexOf(from);
}

const files = ['main', 'renderer', 'preload', 'shared']
  .flatMap((folder) =>
    readdirSync(path.join(ROOT, folder), { recursive: true, encoding: 'utf8' }).map(
      (file) => `${folder}/${file.replaceAll('\\', '/')}`,
    ),
  )
  .filter((file) => /\.tsx?$/.test(file));
for (const file of files) {
  for (const [, specifier = ''] of readFileSync(path.join(ROOT, file), 'utf8').matchAll(IMPORT)) {
    if (isAllowed(file, specifier)) continue;
    console.error(`${file} must not import ${specifier}`);
    process.exitCode = 1;
  }
}
