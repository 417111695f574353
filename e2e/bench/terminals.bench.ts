import { writeFileSync } from 'node:fs';
import { createRequire } from 'node:module';
import path from 'node:path';
import { spawn } from 'node-pty';
import { expect, test } from 'vitest';
import { readEngineFile } from '../../main/base/home.ts';
import { serve } from '../support/cli.ts';
import { isolatedEnv } from '../support/engine.ts';
import { connectMcp } from '../support/mcp.ts';
import { residentMb } from '../support/processes.ts';
import { scratchFolder } from '../support/scratch.ts';
import { DART, startDart } from '../terminals/dart-support.ts';
import { startProgram } from '../terminals/support.ts';
import { median, middleOf, record } from './measure.ts';

const FLOOD_BYTES = 50_000_000;
const ROUNDS = 5;
const now = () => performance.timeOrigin + performance.now();

/** An engine in a process of its own, so that its memory and its event loop are measured alone. */
async function startAlone() {
  const home = scratchFolder();
  const engine = await serve(isolatedEnv(home.path));
  const mcp = await connectMcp(readEngineFile(home.path));
  return {
    mcp,
    home: home.path,
    rssMb: () => residentMb(engine.process.pid),
    async [Symbol.asyncDispose]() {
      await mcp[Symbol.asyncDispose]();
      await engine[Symbol.asyncDispose]();
      home[Symbol.dispose]();
    },
  };
}

async function timed(work) {
  const began = performance.now();
  await work();
  return performance.now() - began;
}

function bareFlood(file) {
  const { Terminal } = createRequire(import.meta.url)('@xterm/headless');
  const xterm = new Terminal({ cols: 120, rows: 40, scrollback: 5000 });
  const pty = spawn('cat', [file], { cols: 120, rows: 40 });
  pty.onData((data) => xterm.write(data));
  return new Promise((resolve) => pty.onExit(() => xterm.write('', resolve)));
}

test('a flood of output', { timeout: 300_000 }, async () => {
  await using engine = await startAlone();
  const { mcp } = engine;
  const file = path.join(engine.home, 'flood.txt');
  const line = `${'compiled src/components/list-row.tsx '.repeat(3).slice(0, 99)}\n`;
  writeFileSync(file, `${line.repeat(FLOOD_BYTES / line.length)}THE-END\n`);
  const flood = async () => {
    const program = await startProgram(mcp, 'cat', [file], { wait_for: 'THE-END', timeout_ms: 120_000 });
    expect(program.matched).toBe(true);
    await program.call('rc_stop', { remove: true });
  };
  const [floors, ours] = [[], []];
  for (let round = 0; round < ROUNDS; round++) {
    floors.push(await timed(() => bareFlood(file)));
    ours.push(await timed(flood));
  }
  record({
    work: '50 MB through a terminal, with a wait',
    ours: middleOf(ours),
    floor: middleOf(floors),
    target: 'within 1.3x of the floor',
    met: middleOf(ours) <= 1.3 * middleOf(floors),
  });

  const flooding = { isOver: false };
  const done = flood().finally(() => (flooding.isOver = true));
  const [answers, memory] = [[], []];
  while (!flooding.isOver) {
    answers.push(await timed(() => mcp.call('get_apps')));
    if (answers.length % 5 === 1) memory.push(engine.rssMb());
  }
  await done;
  const slow = answers.toSorted((a, b) => a - b)[Math.floor(answers.length * 0.95)];
  record({
    work: 'another call during that flood, 95th percentile',
    ours: slow,
    target: 'under 50 ms',
    met: slow < 50,
  });
  record({
    work: 'engine memory during that flood',
    ours: Math.max(...memory),
    unit: 'MB',
    target: 'under 200 MB',
    met: Math.max(...memory) < 200,
  });
});

test('a wait', async () => {
  await using engine = await startAlone();
  const clock = `process.stdin.on('data', () => setTimeout(() => console.log('at', performance.timeOrigin + performance.now(), 'ms'), 30)); console.log('ready')`;
  const program = await startProgram(engine.mcp, process.execPath, ['-e', clock], { wait_for: 'ready' });
  const delays = [];
  for (let round = 0; round < 30; round++) {
    const { match } = await program.send('<Enter>', { wait_for: '/at [\\d.]+ ms/' });
    delays.push(now() - Number(match.split(' ')[1]));
  }
  record({
    work: 'text printed to rc_wait_for answered',
    ours: middleOf(delays),
    target: 'under 10 ms',
    met: middleOf(delays) < 10,
  });
});

test.skipIf(!DART)('a Dart evaluation', async () => {
  await using dart = await startDart('plain', 'dart', ['--enable-vm-service=0/127.0.0.1', 'main.dart']);
  await dart.program.call('rc_flutter_connect');
  record({
    work: 'evaluate Dart',
    ours: await median(15, async () => expect(await dart.evaluate('6 * 7')).toBe('42')),
  });
});
