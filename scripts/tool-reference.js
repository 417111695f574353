// docs/tools.md is a snapshot of the registry; this takes it again.
import { ensureBuild, run } from './setup.js';
import { VITEST } from './test-setup.js';

ensureBuild();
run(process.execPath, [VITEST, 'run', 'main/features/reference.test.ts', '--update']);
