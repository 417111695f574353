// Runs one of the suites that are too slow or too timed for `npm test`: bench, soak or compat.
import { spawnSync } from 'node:child_process';
import { mkdtempSync, readFileSync, rmSync, writeFileSync } from 'node:fs';
import { tmpdir } from 'node:os';
import path from 'node:path';
import { parseArgs } from 'node:util';
import { benchTable } from './bench-table.js';
import { ROOT } from './setup.js';
import { prepareTests, VITEST } from './test-setup.js';

const {
  values,
  positionals: [suite, ...filters],
} = parseArgs({
  allowPositionals: true,
  options: { peer: { type: 'string' }, calls: { type: 'string' }, seed: { type: 'string' } },
});
const testEnv = prepareTests();

// The peer scans ports and calls its vendor, so it runs only where there is nothing but loopback.
const isolation = values.peer
  ? ['unshare', '--net', '--map-root-user', 'sh', path.join(ROOT, 'scripts', 'loopback-only.sh')]
  : [];
const scratch = mkdtempSync(path.join(tmpdir(), 'appglass-suite-'));
const rows = path.join(scratch, 'rows.jsonl');
writeFileSync(rows, '');
const env = {
  ...testEnv,
  SUITE: suite,
  BENCH_ROWS: rows,
  BENCH_PEER: values.peer,
  SOAK_CALLS: values.calls,
  SOAK_SEED: values.seed,
};

const [command = '', ...args] = [...isolation, process.execPath, VITEST, 'run', ...filters];
const { status } = spawnSync(command, args, {
  cwd: ROOT,
  stdio: 'inherit',
  env,
});
const recorded = readFileSync(rows, 'utf8').split('\n').filter(Boolean);
if (recorded.length) console.log(benchTable(recorded.map((line) => JSON.parse(line))));
rmSync(scratch, { recursive: true });
process.exitCode = status ?? 1;
