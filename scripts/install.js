// The packages that linting and type checking need.
import path from 'node:path';
import { ensurePackages, ROOT } from './setup.js';

ensurePackages(ROOT);
ensurePackages(path.join(ROOT, 'resources', 'sample-app'));
