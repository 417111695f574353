import { spawnSync } from 'node:child_process';
import { mkdtempSync, readFileSync, rmSync } from 'node:fs';
import { tmpdir } from 'node:os';
import path from 'node:path';
import { ensurePrograms } from './programs.js';
import { ensureBuild, ensurePackages, ROOT } from './setup.js';

/** The apps that the tests run, each with packages of its own. */
const APPS = ['resources/sample-app', 'e2e/fixtures/expo-packages'];
const ELECTRON_SPEC = 'electron.test.ts';

ensureBuild();
for (const app of APPS) ensurePackages(path.join(ROOT, app));
const env = ensurePrograms();

const scratch = mkdtempSync(path.join(tmpdir(), 'appglass-report-'));
const reportFile = path.join(scratch, 'report.json');
const args = [
  'run',
  '--reporter=default',
  '--reporter=json',
  `--outputFile.json=${reportFile}`,
  ...process.argv.slice(2),
];
const { status } = spawnSync(process.execPath, [path.join(ROOT, 'node_modules', 'vitest', 'vitest.mjs'), ...args], {
  cwd: ROOT,
  stdio: 'inherit',
  env,
});

/** @type {{ testResults: { name: string, status: string, assertionResults: { status: string }[] }[] }} */
const { testResults: files } = JSON.parse(readFileSync(reportFile, 'utf8'));
rmSync(scratch, { recursive: true });
const tests = files.flatMap(({ name, assertionResults }) =>
  assertionResults.map((test) => ({ file: name, status: test.status })),
);
const passed = tests.filter((test) => test.status === 'passed').length;
const skipped = tests.filter((test) => test.status !== 'passed' && test.status !== 'failed');
const wronglySkipped = process.env.CI ? skipped.filter(({ file }) => !file.endsWith(ELECTRON_SPEC)) : [];
for (const file of new Set(wronglySkipped.map((test) => test.file)))
  console.error(`Under CI only the Electron spec may be skipped, not ${path.relative(ROOT, file)}.`);
// A run can also fail outside any test, in a hook or an unhandled rejection.
const failed = tests.length - passed - skipped.length + wronglySkipped.length || Number(status !== 0);
console.log(`${passed} passed, ${failed} failed`);
process.exitCode = failed ? 1 : 0;
