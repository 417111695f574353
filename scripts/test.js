import { spawnSync } from 'node:child_process';
import { mkdtempSync, readFileSync, rmSync, writeFileSync } from 'node:fs';
import { tmpdir } from 'node:os';
import path from 'node:path';
import { untestedSurface } from './coverage.js';
import { ROOT } from './setup.js';
import { prepareTests, VITEST } from './test-setup.js';

const ELECTRON_SPEC = 'electron.test.ts';
/** Their stand-ins and terminal programs are POSIX shell scripts. */
const NEEDS_SH = [
  'e2e/devices/{android-manage,android-screen,ios}.test.ts',
  'e2e/screen/bare-device.test.ts',
  'e2e/terminals/{addresses,credentials,dashboard,flutter-device,lifecycle,programs,waits}.test.ts',
];

const env = prepareTests();
const leftOut = process.platform === 'win32' ? NEEDS_SH : [];
for (const files of leftOut) console.error(`Left out, for want of a POSIX shell: ${files}`);

const scratch = mkdtempSync(path.join(tmpdir(), 'appglass-report-'));
const reportFile = path.join(scratch, 'report.json');
const callsFile = path.join(scratch, 'calls.txt');
writeFileSync(callsFile, '');
const args = [
  'run',
  '--reporter=default',
  '--reporter=json',
  `--outputFile.json=${reportFile}`,
  ...leftOut.map((files) => `--exclude=${files}`),
  ...process.argv.slice(2),
];
const { status } = spawnSync(process.execPath, [VITEST, ...args], {
  cwd: ROOT,
  stdio: 'inherit',
  env: { ...env, CALLS_FILE: callsFile },
});

/** @type {{ testResults: { name: string, status: string, assertionResults: { status: string }[] }[] }} */
const { testResults: files } = JSON.parse(readFileSync(reportFile, 'utf8'));
const neverCalled = untestedSurface(callsFile);
rmSync(scratch, { recursive: true });
const tests = files.flatMap(({ name, assertionResults }) =>
  assertionResults.map((test) => ({ file: name, status: test.status })),
);
const passed = tests.filter((test) => test.status === 'passed').length;
const skipped = tests.filter((test) => test.status !== 'passed' && test.status !== 'failed');
// Some tests are of Linux alone, so only there can all of them run.
const isLinux = process.platform === 'linux';
const wronglySkipped = process.env.CI && isLinux ? skipped.filter(({ file }) => !file.endsWith(ELECTRON_SPEC)) : [];
for (const file of new Set(wronglySkipped.map((test) => test.file)))
  console.error(`Under CI only the Electron spec may be skipped, not ${path.relative(ROOT, file)}.`);
const isWholeRun = isLinux && process.argv.length === 2 && skipped.every(({ file }) => file.endsWith(ELECTRON_SPEC));
const untested = isWholeRun ? neverCalled : [];
if (untested.length) console.error(`No test covers ${untested.join(', ')}.`);
// A run can also fail outside any test, in a hook or an unhandled rejection.
const failed = tests.length - passed - skipped.length + wronglySkipped.length + untested.length || Number(status !== 0);
console.log(`${passed} passed, ${failed} failed`);
process.exitCode = failed ? 1 : 0;
