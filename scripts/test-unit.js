// Runs the tests that lie beside the source. They need nothing built or running.
import { ensurePackages, ROOT, run } from './setup.js';
import { VITEST } from './test-setup.js';

ensurePackages(ROOT);
run(process.execPath, [VITEST, 'run', '--project=unit', ...process.argv.slice(2)]);
