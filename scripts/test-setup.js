import path from 'node:path';
import { ensurePrograms } from './programs.js';
import { ensureBuild, ensurePackages, ROOT } from './setup.js';

export const VITEST = path.join(ROOT, 'node_modules', 'vitest', 'vitest.mjs');

/** The apps that the tests run have packages of their own. */
const APPS = ['resources/sample-app', 'e2e/fixtures/expo-packages'];

/** Installs and builds whatever a suite needs, and returns its environment. */
export function prepareTests() {
  ensureBuild();
  for (const app of APPS) ensurePackages(path.join(ROOT, app));
  return ensurePrograms();
}
