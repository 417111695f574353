import { execFile, spawn } from 'node:child_process';
import { mkdirSync, writeFileSync } from 'node:fs';
import path from 'node:path';
import { promisify } from 'node:util';
import { describe, expect } from 'vitest';
import { packagePath } from '../../main/base/package.ts';
import { batchCommandLine } from '../../main/terminals/launch.ts';
import { isolatedEnv, startEngine } from '../support/engine.ts';
import { isAlive, startProgram, test } from './support.ts';

/** A plain child, one that ignores signals, one with no environment, and a daemon whose parent is gone. */
const FAMILY = `const { spawn, execFileSync } = require('node:child_process');
  const daemon = "const child = require('node:child_process').spawn('sleep', ['600'], { detached: true, stdio: 'ignore' }); child.unref(); console.log(String(child.pid))";
  const pids = [
    spawn('sleep', ['600']).pid,
    spawn('sh', ['-c', 'trap "" TERM HUP; exec sleep 600']).pid,
    spawn('/bin/sleep', ['600'], { env: {}, detached: true }).pid,
    Number(execFileSync(process.execPath, ['-e', daemon])),
  ];
  console.log('pids', pids.join(' '), 'end');`;

async function startFamily(mcp) {
  const program = await startProgram(mcp, process.execPath, ['-e', FAMILY], { wait_for: '/pids .* end/' });
  const pids = [program.pid, ...program.match.match(/\d+/g)];
  expect(pids.filter(isAlive)).toHaveLength(5);
  return { program, pids };
}

describe('ending', () => {
  test('stop ends the whole tree and nothing else', async ({ mcp, onTestFinished }) => {
    const bystander = spawn('sleep', ['600']);
    onTestFinished(() => void bystander.kill());
    const [ours, other] = [await startFamily(mcp), await startFamily(mcp)];
    expect(await ours.program.call('rc_stop', { wait_ms: 500 })).toMatchObject({ state: 'exited', killed: true });
    expect(ours.pids.filter(isAlive)).toEqual([]);
    expect([bystander.pid, ...other.pids].filter(isAlive)).toHaveLength(6);
    await other.program.call('rc_stop', { signal: 'SIGKILL', remove: true });
    await expect(other.program.read()).rejects.toMatchObject({ code: 'unknown_session' });
  });

  test('quitting ends what runs, and what an exited program left behind', async () => {
    const engine = await startEngine();
    const { pids } = await startFamily(engine.mcp);
    const parent = await startProgram(engine.mcp, 'sh', ['-c', 'trap "" HUP; sleep 600 >/dev/null 2>&1 & echo $!']);
    const orphan = (await parent.exited()).text;
    expect(isAlive(orphan)).toBe(true);
    await engine[Symbol.asyncDispose]();
    expect([...pids, orphan].filter(isAlive)).toEqual([]);
  });

  test('the chosen signal arrives, and the exit is on the timeline', async ({ engine, node }) => {
    const program = await node(
      `process.on('SIGINT', () => process.exit(7)); console.log('up'); setInterval(() => {}, 1000)`,
      { wait_for: 'up', name: 'api' },
    );
    expect(await engine.mcp.json('rc_stop', { session_id: 'api', signal: 'SIGINT', wait_ms: 60_000 })).toEqual({
      session_id: program.session_id,
      state: 'exited',
      exit_code: 7,
    });
    expect(engine.services.timeline.list('terminal').at(-1)).toMatchObject({ name: 'api', exit: { code: 7 } });
    await expect(program.send('x')).rejects.toMatchObject({
      code: 'terminal_exited',
      text: expect.stringContaining('code 7'),
    });
    await expect(program.call('rc_resize', { cols: 80, rows: 24 })).rejects.toMatchObject({ code: 'terminal_exited' });
  });
});

describe('starting', () => {
  test('bad input is named', async ({ mcp, folder }) => {
    writeFileSync(path.join(folder, 'plain'), '');
    const failures = [
      [{ command: 'no-such-program' }, /missing_program.*Looked in: \//],
      [{ command: 'sh -c true' }, /arguments go in args/],
      [{ command: './plain', cwd: folder }, /not executable/],
      [{ command: 'sh', cwd: path.join(folder, 'plain') }, /missing_folder/],
      [{ command: 'sh', cols: 1e9 }, /bad_arguments: cols/],
      [{ command: 'sh', args: ['a\0b'] }, /NUL/],
      [{ command: 'sh', env: { 'A=B': 'c' } }, /bad_arguments: env/],
    ];
    for (const [args, message] of failures) await expect(mcp.call('rc_start', args)).rejects.toThrow(message);
    await expect(mcp.call('rc_read_screen', { session_id: 't999' })).rejects.toMatchObject({ code: 'unknown_session' });
  });

  test('64 terminals run at once, and the next is refused', async () => {
    await using engine = await startEngine();
    const { mcp } = engine;
    const outcomes = await Promise.allSettled(
      Array.from({ length: 65 }, () => mcp.call('rc_start', { command: 'cat' })),
    );
    expect(outcomes.flatMap(({ reason }) => reason?.code ?? [])).toEqual(['too_many_terminals']);
    expect((await mcp.json('rc_status')).sessions).toHaveLength(64);
  });

  test('a program gets its variables and none of ours', async () => {
    await using engine = await startEngine({
      ELECTRON_RUN_AS_NODE: '1',
      APPGLASS_SECRET_KEY: 'a-private-value',
      COLUMNS: '7',
    });
    const program = await startProgram(engine.mcp, 'env', [], { env: { PORT: 3000 } });
    await program.exited();
    const text = await program.read({ mode: 'scrollback', max_chars: 500_000 });
    expect(text).toMatch(/^PORT=3000$/m);
    expect(text).toMatch(/^TERM=xterm-256color$/m);
    expect(text).not.toMatch(/ELECTRON_RUN_AS_NODE|APPGLASS_SECRET_KEY|^COLUMNS|secret:appglass/m);
  });

  test("from the Dock, the login PATH is used; through the CLI, the caller's folder", async ({ folder }) => {
    for (const name of ['sdk', 'project/app']) mkdirSync(path.join(folder, name), { recursive: true });
    writeFileSync(path.join(folder, 'sdk/flutter'), '#!/bin/sh\npwd\n', { mode: 0o755 });
    for (const profile of ['.profile', '.zprofile'])
      writeFileSync(path.join(folder, profile), 'export PATH="$HOME/sdk:$PATH"\n');
    const env = isolatedEnv(path.join(folder, 'state'), { HOME: folder, PATH: '/usr/bin:/bin' });
    const cli = packagePath('dist', 'cli.js');
    const serve = spawn(process.execPath, [cli, 'serve'], { env, cwd: '/' });
    try {
      await new Promise((resolve) => serve.stdout.once('data', resolve));
      const args = JSON.stringify({ command: 'flutter', cwd: 'app', wait_for: '/app$/' });
      const { stdout } = await promisify(execFile)(process.execPath, [cli, 'call', 'rc_start', args], {
        env,
        cwd: path.join(folder, 'project'),
      });
      expect(JSON.parse(stdout).text).toBe(path.join(folder, 'project/app'));
    } finally {
      await new Promise((resolve) => serve.once('exit', resolve).kill());
    }
  });

  test('a batch file gets each argument whole', () => {
    expect(
      batchCommandLine(String.raw`C:\Test Tools\greet.cmd`, ['run', 'a & b', '%PATH%', 'say "hi"', 'dir\\', '']),
    ).toBe(
      String.raw`/d /s /c "C:\Test^ Tools\greet.cmd run ^"a^ ^&^ b^" ^"^%PATH^%^" ^"say^ ^"^"hi^"^"^" ^"dir\\^" ^"^""`,
    );
    expect(() => batchCommandLine('greet.cmd', ['a\nb'])).toThrow('line break');
  });
});
