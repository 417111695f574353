import { build } from 'vite';
import { buildEngine } from './bundles.js';
import { ROOT } from './setup.js';

process.chdir(ROOT);
await Promise.all([buildEngine(), process.argv.includes('--no-page') || build()]);
