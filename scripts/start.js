import path from 'node:path';
import { pathToFileURL } from 'node:url';
import { ensureBuild, ROOT } from './setup.js';

ensureBuild();
// npm runs scripts in the package's folder; relative paths are the user's.
process.chdir(process.env.INIT_CWD ?? ROOT);
const args = process.argv.slice(2);
if (args.includes('--demo')) process.argv.splice(2, args.length, 'demo', ...args.filter((arg) => arg !== '--demo'));
await import(pathToFileURL(path.join(ROOT, 'dist', 'cli.js')).href);
