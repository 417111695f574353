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
  'server',
  'features',
  'engine.ts',
  'cli',
  'desktop',
].map((name) => `main/${name}`);
/** A feature may import from those in the rows above its own. */
const FEATURES = [
  ['builds', 'screen', 'stores', 'network', 'terminals', 'help'],
  ['logs', 'components'],
  ['connect', 'live'],
  ['flows'],
  ['debugger'],
];
const IMPORT = /(?:\bfrom |\bimport\(?\s*)'([^']+)'/g;

/** @param {string} file */
const areaOf = (file) =>
  file
    .split('/')
    .slice(0, file.startsWith('main/') ? 2 : 1)
    .join('/');

/**
 * The row of a file under `main/features`. What all features share comes before the first, and their list after the last.
 * @param {string} file
 */
function rowOf(file) {
  const name = file.split('/')[2] ?? '';
  if (name === 'index.ts') return FEATURES.length;
  if (name.endsWith('.ts')) return -1;
  const row = FEATURES.findIndex((names) => names.includes(name));
  if (row < 0) throw new Error(`Add the feature ${name} to a row in scripts/check-imports.js.`);
  return row;
}

/**
 * @param {string} file
 * @param {string} specifier
 */
function isAllowed(file, specifier) {
  const from = areaOf(file);
  if (specifier === 'electron') return from === 'main/desktop' || from === 'preload';
  if (!specifier.startsWith('.')) return from !== 'main/probe';
  const target = path.posix.join(path.posix.dirname(file), specifier);
  const to = areaOf(target);
  if (from === 'main/features' && to === from)
    return file.split('/')[2] === target.split('/')[2] || rowOf(target) < rowOf(file);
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
  .filter((file) => /\.tsx?$/.test(file) && !file.endsWith('.test.ts'));
for (const file of files) {
  for (const [, specifier = ''] of readFileSync(path.join(ROOT, file), 'utf8').matchAll(IMPORT)) {
    if (isAllowed(file, specifier)) continue;
    console.error(`${file} must not import ${specifier}`);
    process.exitCode = 1;
  }
}
