// What `npm start`, `npm test` and the other scripts need first. It must run before any package is installed.
import { spawnSync } from 'node:child_process';
import { createHash } from 'node:crypto';
import { existsSync, lstatSync, readdirSync, readFileSync, statSync, writeFileSync } from 'node:fs';
import path from 'node:path';
import { fileURLToPath } from 'node:url';

// An older Node must get as far as the message below, so this is not `import.meta.dirname`.
export const ROOT = path.dirname(path.dirname(fileURLToPath(import.meta.url)));
const SOURCES = ['main', 'renderer', 'preload', 'shared', 'scripts'];

const oldestNode = JSON.parse(readFileSync(path.join(ROOT, 'package.json'), 'utf8')).engines.node.replace('>=', '');
if (process.versions.node.localeCompare(oldestNode, 'en', { numeric: true }) < 0) {
  console.error(`Appglass needs Node ${oldestNode} or later, and this is ${process.versions.node}.`);
  process.exit(1);
}

/**
 * Runs a command in the foreground, and exits when it fails.
 * @param {string} command
 * @param {string[]} args
 * @param {import('node:child_process').SpawnSyncOptions} [options]
 */
export function run(command, args, options = {}) {
  // On Windows npm is a .cmd file, which only a shell can start.
  const shell = command === 'npm' && process.platform === 'win32';
  // `npm start` may have been given named secrets, which are not for packages' install scripts.
  const env = Object.entries(options.env ?? process.env).filter(([name]) => !/^APPGLASS_SECRET_/i.test(name));
  const { status } = spawnSync(command, args, {
    cwd: ROOT,
    stdio: 'inherit',
    shell,
    ...options,
    env: Object.fromEntries(env),
  });
  if (status !== 0) process.exit(status ?? 1);
}

/**
 * Installs a folder's packages, unless they match its lock file already.
 * @param {string} folder
 */
export function ensurePackages(folder) {
  const modules = path.join(folder, 'node_modules');
  // `npm ci` would empty the folder that a link points to, which belongs to another checkout.
  if (lstatSync(modules, { throwIfNoEntry: false })?.isSymbolicLink()) return;
  const stamp = path.join(modules, '.lock-digest');
  const digest = createHash('sha256')
    .update(readFileSync(path.join(folder, 'package-lock.json')))
    .digest('hex');
  if (existsSync(stamp) && readFileSync(stamp, 'utf8') === digest) return;
  console.error(`Installing the packages of ${path.relative(ROOT, folder) || 'Appglass'}…`);
  run('npm', ['ci', '--include=dev', '--no-audit', '--no-fund', '--loglevel=error'], { cwd: folder });
  writeFileSync(stamp, digest);
}

/** @param {string} file */
const changedAt = (file) => statSync(file, { throwIfNoEntry: false })?.mtimeMs ?? 0;

export function ensureBuild() {
  ensurePackages(ROOT);
  const builtAt = Math.min(
    changedAt(path.join(ROOT, 'dist', 'handshake.json')),
    changedAt(path.join(ROOT, 'dist', 'renderer', 'index.html')),
  );
  const sources = SOURCES.flatMap((folder) =>
    readdirSync(path.join(ROOT, folder), { recursive: true, encoding: 'utf8' }).map((file) =>
      path.join(ROOT, folder, file),
    ),
  );
  if (
    [...sources.filter((file) => !file.endsWith('.test.ts')), path.join(ROOT, 'package.json')].every(
      (file) => changedAt(file) < builtAt,
    )
  )
    return;
  console.error('Building Appglass…');
  run(process.execPath, [path.join(ROOT, 'scripts', 'build.js')]);
}
