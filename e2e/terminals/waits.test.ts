import { describe, expect } from 'vitest';
import { startProgram, test } from './support.ts';

const SOON = { timeout_ms: 300 };

describe('waits', () => {
  test('only output since the input matches', async ({ sh }) => {
    const program = await sh('echo Built; read a; echo failed; read b; clear; echo Built; read c', {
      wait_for: 'Built',
    });
    await program.send('<Enter>', { wait_for: 'failed' });
    for (const source of ['screen', 'stream'])
      expect(await program.wait('Built', { ...SOON, source })).toMatchObject({
        matched: false,
        note: expect.stringContaining('only from before'),
        text: 'Built\n\nfailed',
      });
    expect((await program.send('<Enter>', { wait_for: 'Built' })).matched).toBe(true);
  });

  test('the echo of a command is not its result', async ({ mcp }) => {
    const shell = await startProgram(mcp, 'sh', [], { env: { PS1: 'sh> ', ENV: '' }, wait_for: 'sh> ' });
    expect(await shell.send('read go; echo DONE<Enter>', { wait_for: 'DONE', ...SOON })).toMatchObject({
      matched: false,
    });
    expect((await shell.wait('sh> ', SOON)).matched).toBe(false);
    expect((await shell.send('<Enter>', { wait_for: 'DONE' })).matched).toBe(true);
    expect((await shell.send('half a line', { wait_for: 'half a line' })).matched).toBe(true);
  });

  test('a redraw of one cell matches, and the cells around it do not', async ({ sh }) => {
    const program = await sh(String.raw`stty -echo; printf 'count: 1'; read a; printf '\033[1;8H2'; read b`, {
      wait_for: 'count: 1',
    });
    expect(await program.send('<Enter>', { wait_for: '/count: \\d/' })).toMatchObject({ match: 'count: 2' });
    expect((await program.wait('count', SOON)).matched).toBe(false);
  });

  test('erased text is in the stream only; text that scrolled away is on both', async ({ node }) => {
    const program = await node(String.raw`process.stdout.write('loading\r\x1b[Kearly\n' + 'line\n'.repeat(8000))`);
    await program.exited();
    expect((await program.wait('early')).matched).toBe(true);
    const short = await node(String.raw`process.stdout.write('loading\r\x1b[Kdone')`);
    await short.exited();
    expect((await short.wait('loading')).matched).toBe(false);
    expect((await short.wait('loading', { source: 'stream' })).matched).toBe(true);
  });

  test('a wait ends when the program does', async ({ sh }) => {
    expect(await sh('echo broken; exit 2', { wait_for: 'ready', timeout_ms: 600_000 })).toMatchObject({
      matched: false,
      state: 'exited',
      exit_code: 2,
      text: 'broken',
    });
  });

  test('quiet is reported only when it was seen', async ({ sh }) => {
    expect(await sh('sleep 0.3; echo up; read a', { quiet_ms: 100 })).toMatchObject({ quiet: true, text: 'up' });
    const chatty = await sh('while :; do echo tick; sleep 0.05; done', { quiet_ms: 20_000, timeout_ms: 300 });
    expect(chatty.quiet).toBe(false);
    await chatty.call('rc_stop');
  });

  test('patterns', async ({ sh }) => {
    const program = await sh(`echo ${'a'.repeat(60)}!; echo "Ready on /api/users (1+1)"; read a`, {
      wait_for: '(1+1)',
    });
    for (const pattern of ['/^ready ON/i', '/api/users', '/!.Ready/s', '/Ready(?= on)/', '/(1)\\+\\1/'])
      expect((await program.wait(pattern)).matched).toBe(true);
    expect((await program.wait('/(a+)+$/', SOON)).matched).toBe(false);
    await expect(program.wait('/(?=a)(a+)+$/')).rejects.toMatchObject({ code: 'slow_pattern' });
    await expect(program.wait('/(/')).rejects.toMatchObject({ code: 'bad_pattern' });
  });
});

describe('secrets', () => {
  const SECRET = 'canary-tok-2718-abcdefghijklmnop';
  const views = async (program) =>
    JSON.stringify([
      await program.read(),
      await program.read({ mode: 'scrollback' }),
      await program.read({ mode: 'tail', tail_lines: 1 }),
      await program.call('rc_read_stream'),
      await program.call('rc_read_stream', { strip_ansi: false }),
    ]);
  test.beforeEach(({ engine }) => engine.services.vault.protect('canary', SECRET));

  test('wrapped, half scrolled away or coloured', async ({ sh }) => {
    for (const format of ['key %s%s', String.raw`key %s\033[1m%s`]) {
      const program = await sh(`printf '${format}' ${SECRET.slice(0, 12)} ${SECRET.slice(12)}`, { cols: 10, rows: 2 });
      await program.exited();
      expect(await program.read()).toBe('key [secret:canary]');
      expect(await views(program)).not.toMatch(/2718|ghij|mnop/);
    }
  });

  test('wrapped by the program itself', async ({ sh }) => {
    const program = await sh(`echo ${SECRET} | fold -w 10`, { cols: 10 });
    await program.exited();
    expect(await program.read()).toBe('[secret:canary]');
  });

  test('half written, or read in pieces', async ({ sh }) => {
    const program = await sh(
      `stty -echo; printf 'key ${SECRET.slice(0, 15)}'; read a; echo '${SECRET.slice(15)} end'`,
      { wait_for: 'key' },
    );
    expect(await views(program)).not.toContain('2718');
    const first = await program.call('rc_read_stream');
    await program.send('<Enter>');
    await program.exited();
    expect(first.text + (await program.call('rc_read_stream', { since_cursor: first.cursor })).text).toBe(
      'key [secret:canary] end\n',
    );
    expect((await program.call('rc_read_stream', { max_bytes: 20 })).text).toBe('key ');
    expect((await program.call('rc_read_stream', { since_cursor: 20 })).text).toBe('[secret:canary] end\n');
  });

  test('a pattern cannot guess at one', async ({ sh }) => {
    const program = await sh(`echo ${SECRET}`);
    await program.exited();
    for (const source of ['screen', 'stream'])
      expect((await program.wait('/tok-2\\d+/', { source })).matched).toBe(false);
  });
});

test('text that is drawn cell by cell at the end of a flood is seen', async ({ node }) => {
  const flood = `process.stdout.write('row\\n'.repeat(100_000) + 'DxNE\\x1b[2GO'); process.stdin.resume()`;
  expect(await node(flood, { wait_for: 'DONE', timeout_ms: 60_000 })).toMatchObject({ matched: true });
});
