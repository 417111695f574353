import { readFileSync, writeFileSync } from 'node:fs';
import path from 'node:path';
import { describe, expect } from 'vitest';
import { programPath } from '../support/programs.ts';
import { startProgram, test } from './support.ts';

const PRINT_INPUT = `process.stdin.setRawMode(true); let seen = '';
  process.stdin.on('data', (data) => { seen += data; if (seen.endsWith('.')) { console.log(JSON.stringify(seen.slice(0, -1)).replace('\\x7f', '\\\\u007f') + ' END'); seen = ''; } });`;
const received = async (program, keys, more = {}) =>
  JSON.parse(
    (await program.send(`${keys}.`, { wait_for: '/^".*" END/', ...more })).text.split('\n').at(-1).slice(0, -4),
  );

describe('real programs', () => {
  test('a prompt takes one call', async ({ sh }) => {
    const program = await sh('printf "Name? "; read name; echo "Hello, $name"; exit 4', { wait_for: 'Name? ' });
    expect(program).toMatchObject({ matched: true, state: 'running', text: 'Name?' });
    expect(await program.send('Grüße 東京<Enter>', { quiet_ms: 20_000 })).toMatchObject({
      state: 'exited',
      exit_code: 4,
      text: 'Name? Grüße 東京\nHello, Grüße 東京',
    });
  });

  test('backspace in a plain prompt erases a whole character', async ({ sh }) => {
    const program = await sh('echo go; read word; printf %s "$word" | wc -c', { wait_for: 'go' });
    expect((await program.send('a東<BS><Enter>', { wait_for: '/^ *\\d+$/' })).match.trim()).toBe('1');
  });

  test.skipIf(!programPath('python3'))('python answers, and is interrupted', async ({ mcp }) => {
    const python = await startProgram(mcp, 'python3', ['-q'], {
      wait_for: '>>> ',
      env: { PYTHON_BASIC_REPL: 1, PYTHON_HISTORY: '/dev/null' },
    });
    expect((await python.send('import time; time.sleep(0.3); 6 * 7<Enter>', { wait_for: '>>> ' })).text).toMatch(
      /\n42\n>>>$/,
    );
    await python.send('print("asleep", flush=True); time.sleep(600)<Enter>', { wait_for: 'asleep' });
    expect((await python.send('<C-c>', { wait_for: '>>> ' })).text).toContain('KeyboardInterrupt');
    await python.send('import os; os._exit(5)<Enter>');
    expect(await python.exited()).toMatchObject({ state: 'exited', exit_code: 5 });
  });

  test.skipIf(!programPath('vim'))('vim edits a file', async ({ mcp, folder }) => {
    writeFileSync(path.join(folder, 'list.txt'), 'one\ntwo\n');
    const vim = await startProgram(mcp, 'vim', ['-u', 'NONE', '-i', 'NONE', '-N', 'list.txt'], {
      cwd: folder,
      rows: 6,
      wait_for: '/two\\n~/',
    });
    expect((await vim.send('<Down>A 東京<Home>2 ', { wait_for: '2 two 東京' })).text).toMatch(/^one\n2 two 東京\n~\n/);
    await vim.send('<Esc>:wq<Enter>');
    expect((await vim.exited()).exit_code).toBe(0);
    expect(readFileSync(path.join(folder, 'list.txt'), 'utf8')).toBe('one\n2 two 東京\n');
  });

  test.skipIf(!programPath('less'))('less pages and follows a resize', async ({ sh }) => {
    const less = await sh('seq 100 | less', { rows: 5, wait_for: '/^:/', env: { LESS: '', LESSHISTFILE: '-' } });
    expect((await less.send('<PageDown>', { wait_for: '/^8\\n:/' })).text).toBe('5\n6\n7\n8\n:');
    await less.call('rc_resize', { cols: 30, rows: 9 });
    expect((await less.wait('/^12$/')).matched).toBe(true);
  });
});

describe('keys', () => {
  test('every named key sends what xterm sends', async ({ node }) => {
    const program = await node(`${PRINT_INPUT} console.log('ready')`, { wait_for: 'ready', cols: 500 });
    expect(
      await received(program, '<Enter><Tab><Esc><Space><BS><Del><Up><Down><Right><Left><Home><End><PageUp><PageDown>'),
    ).toBe('\r\t\x1b \x7f\x1b[3~\x1b[A\x1b[B\x1b[C\x1b[D\x1b[H\x1b[F\x1b[5~\x1b[6~');
    expect(await received(program, Array.from({ length: 12 }, (_, n) => `<F${n + 1}>`).join(''))).toBe(
      `\x1bOP\x1bOQ\x1bOR\x1bOS${[15, 17, 18, 19, 20, 21, 23, 24].map((code) => `\x1b[${code}~`).join('')}`,
    );
    expect(await received(program, '<C-c><ctrl+A><C-[><M-x><C-M-a><S-Tab><C-Left><enter>')).toBe(
      '\x03\x01\x1b\x1bx\x1b\x01\x1b[Z\x1b[1;5D\r',
    );
    expect(await received(program, 'a < b > c List<T> <lt>div>')).toBe('a < b > c List<T> <div>');
    expect(await received(program, '<Enter><div>', { raw: true })).toBe('<Enter><div>');

    await expect(program.send('lost<Entr>')).rejects.toMatchObject({
      code: 'unknown_key',
      text: expect.stringContaining('<Enter>?'),
    });
    await expect(program.send('<constructor>')).rejects.toMatchObject({ code: 'unknown_key' });
    expect(await received(program, 'next')).toBe('next');
  });

  test('arrows follow the cursor mode', async ({ node }) => {
    const program = await node(`${PRINT_INPUT} console.log('\\x1b[?1hready')`, { wait_for: 'ready' });
    expect(await received(program, '<Up><Home>')).toBe('\x1bOA\x1bOH');
  });
});

describe('rendering', () => {
  test('queries are answered, with current Unicode widths', async ({ node }) => {
    const asked = ['🧭', '👨‍👩‍👧', '東京', 'e\u0301', '🫠'].map((text) => `\r\n${text}\x1b[6n`).join('');
    const program = await node(
      `${PRINT_INPUT} process.stdout.write(${JSON.stringify(`${asked}\x1b[18t\x1b]11;?\x07\r\nready\r\n`)})`,
      { wait_for: 'ready' },
    );
    expect(await received(program, '')).toBe(
      '\x1b[2;3R\x1b[3;3R\x1b[4;5R\x1b[5;2R\x1b[6;3R\x1b[8;40;120t\x1b]11;rgb:1515/1818/1d1d\x1b\\',
    );
  });

  test('the screen keeps its rows, and the history joins them', async ({ sh }) => {
    const program = await sh('seq 30; echo abcdefghijklmno; printf "10%%\\r100%%"', { cols: 10, rows: 4 });
    await program.exited();
    expect(await program.read()).toBe('30\nabcdefghij\nklmno\n100%');
    expect(await program.read({ mode: 'tail', tail_lines: 3 })).toBe('30\nabcdefghijklmno\n100%');
    expect((await program.read({ mode: 'scrollback' })).split('\n')).toHaveLength(32);
  });

  test('a cut result is still JSON, and says so', async ({ mcp, sh }) => {
    const program = await sh(`seq -f '"line" %g' 9000`);
    await program.exited();
    const text = await mcp.call('rc_read_screen', { session_id: program.session_id, mode: 'scrollback' });
    expect(text.length).toBeLessThanOrEqual(20_000);
    expect(JSON.parse(text)).toMatchObject({
      truncated: expect.stringContaining('max_chars'),
      note: expect.stringContaining('oldest'),
      text: expect.stringMatching(/^"line"[^]*9000$/),
    });
    expect((await program.read({ mode: 'scrollback', max_chars: 500_000 })).split('\n').length).toBeGreaterThan(5000);
  });
});

describe('the stream', () => {
  test('reads of any size join up exactly', async ({ sh }) => {
    const program = await sh(String.raw`printf '\033]0;a title\007\033[31mżółw\033[0m 🧭\nnext\n'`);
    await program.exited();
    for (const max_bytes of [1, 3, 7]) {
      let [text, since_cursor] = ['', 0];
      for (let read; !read || read.remaining_bytes; since_cursor = read.cursor)
        text += (read = await program.call('rc_read_stream', { since_cursor, max_bytes })).text;
      expect(text).toBe('żółw 🧭\nnext\n');
    }
    expect((await program.call('rc_read_stream', { strip_ansi: false })).text).toContain('\x1b[31mżółw\x1b[0m 🧭\r\n');
    await expect(program.call('rc_read_stream', { since_cursor: 999 })).rejects.toMatchObject({
      code: 'bad_arguments',
    });
  });

  test('says what it dropped', async ({ sh }) => {
    const program = await sh('seq 300000');
    await program.exited();
    const { bytes_read } = await program.call('rc_status');
    const first = await program.call('rc_read_stream');
    expect(first.dropped_bytes).toBeGreaterThan(1_000_000);
    expect(first.cursor + first.remaining_bytes).toBe(bytes_read);
    const rest = await program.call('rc_read_stream', { since_cursor: first.cursor, max_bytes: 1_000_000 });
    const numbers = (first.text + rest.text).split('\n').slice(0, -1).map(Number);
    expect(numbers.length).toBeGreaterThan(100_000);
    expect(numbers.every((number, index) => number === numbers[0] + index)).toBe(true);
  });

  test('no output is lost at exit, in 100 runs', async ({ sh }) => {
    for (let round = 0; round < 10; round++)
      await Promise.all(
        Array.from({ length: 10 }, async () => {
          const program = await sh('seq 3000; echo THE-END; exit 3', { quiet_ms: 60_000, timeout_ms: 60_000 });
          expect(program).toMatchObject({ exit_code: 3, text: expect.stringMatching(/2999\n3000\nTHE-END$/) });
        }),
      );
  });
});
