import { z } from 'zod';
import { defineTool } from '../services.ts';
import { compilePattern } from '../../../terminals/pattern.ts';
import { milliseconds } from '../../../calls/common-arguments.ts';
import { asJson, session_id, stateOf } from '../result.ts';
import { afterWaiting, waitAndShow, waitArguments } from '../waiting.ts';
import { plain, quoted } from '../../../../shared/phrases.ts';

export const MAX_KEYS_CHARS = 100_000;
const MAX_NAME_CHARS = 100;

const cols = z.int().min(2).max(1000);
const rows = z.int().min(1).max(500);
// The system would silently end the text there.
const word = z.string().refine((text) => !text.includes('\0'), 'must not hold a NUL character');
const variables = z
  .record(
    z.string(),
    z.preprocess((value) => (typeof value === 'number' || typeof value === 'boolean' ? String(value) : value), word),
  )
  .refine((env) => Object.keys(env).every((name) => /^[^=\0]+$/.test(name)), 'a name must not be empty or hold "="');

async function readWait(input: { wait_for?: string; quiet_ms?: number; timeout_ms: number }) {
  if (input.wait_for === undefined && input.quiet_ms === undefined) return undefined;
  const pattern = input.wait_for === undefined ? undefined : await compilePattern(input.wait_for);
  return { pattern, quietMs: input.quiet_ms, timeoutMs: input.timeout_ms };
}

export const rcStart = defineTool({
  name: 'rc_start',
  group: 'terminal',
  description:
    'Run a program in a terminal. With wait_for or quiet_ms, returns its screen. Metro, Expo and Flutter apps attach by themselves.',
  effect: 'change',
  listed: true,
  destructive: true,
  input: z.strictObject({
    command: word.trim().min(1),
    args: z.array(word).default([]),
    cwd: word.optional(),
    env: variables.optional(),
    cols: cols.default(120),
    rows: rows.default(40),
    name: z.string().max(MAX_NAME_CHARS).optional(),
    ...waitArguments,
  }),
  withheld: ['env'],
  timeoutMs: afterWaiting,
  phrase: ({ command, args }) => ['Start', plain(command), Array.isArray(args) && plain(args.join(' '))],
  async run(input, context) {
    context.vault.learnNamed(input.env ?? {});
    const wait = await readWait(input);
    const terminal = await context.terminals.open({ ...input, callerCwd: context.caller.cwd }, context.call);
    const outcome = wait ? await waitAndShow(terminal, wait, context) : stateOf(terminal);
    return { session_id: terminal.id, pid: terminal.summary().pid, ...outcome };
  },
  present: asJson,
});

export const rcSendKeys = defineTool({
  name: 'rc_send_keys',
  group: 'terminal',
  description:
    'Type text and keys: <Enter> <Tab> <Esc> <BS> <Up> <F1> <C-c> <M-x>. With wait_for or quiet_ms, returns the screen.',
  effect: 'change',
  listed: true,
  destructive: true,
  input: z.strictObject({
    session_id,
    keys: z.string().max(MAX_KEYS_CHARS),
    raw: z.boolean().default(false).describe('No key names'),
    ...waitArguments,
  }),
  neverRecorded: ['keys'],
  timeoutMs: afterWaiting,
  phrase: ({ keys }) => ['Type', quoted(keys), 'in a terminal'],
  async run(input, context) {
    const terminal = context.terminals.get(input.session_id);
    const wait = await readWait(input);
    const record = (keys: string) => context.recordArguments({ keys });
    await context.typedLines.get(terminal)?.admit(input, record, context.call.signal);
    const bytes_written = await terminal.sendKeys(input.keys, input.raw);
    return {
      bytes_written,
      ...(wait ? await waitAndShow(terminal, wait, context) : stateOf(terminal)),
    };
  },
  present: asJson,
});

export const rcResize = defineTool({
  name: 'rc_resize',
  group: 'terminal',
  description: 'Change the size of a running terminal.',
  effect: 'change',
  destructive: false,
  input: z.strictObject({ session_id, cols, rows }),
  async run(input, { terminals }) {
    const terminal = terminals.get(input.session_id);
    await terminal.resize(input);
    return { session_id: terminal.id, cols: input.cols, rows: input.rows };
  },
  present: asJson,
});

export const rcStop = defineTool({
  name: 'rc_stop',
  group: 'terminal',
  description: 'End a program and all it started; kills what is left after wait_ms.',
  effect: 'change',
  listed: true,
  destructive: true,
  openWorld: false,
  input: z.strictObject({
    session_id,
    signal: z.enum(['SIGTERM', 'SIGINT', 'SIGKILL', 'SIGHUP', 'SIGQUIT']).default('SIGTERM'),
    wait_ms: milliseconds.default(2000),
    remove: z.boolean().default(false).describe('Also forget its output'),
  }),
  timeoutMs: ({ wait_ms }) => wait_ms + 30_000,
  phrase: () => ['Stop a terminal'],
  async run(input, { terminals, call }) {
    const terminal = terminals.get(input.session_id);
    const killed = await terminals.stop(terminal, input.signal, input.wait_ms, call);
    if (input.remove) terminals.remove(terminal);
    return {
      session_id: terminal.id,
      ...stateOf(terminal),
      killed: killed || undefined,
      removed: input.remove || undefined,
    };
  },
  present: asJson,
});
