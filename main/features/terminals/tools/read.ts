import { z } from 'zod';
import { cut } from '../../../base/text.ts';
import { badArguments } from '../../../calls/arguments.ts';
import { defineTool } from '../services.ts';
import { compilePattern } from '../../../terminals/pattern.ts';
import { readRange, settledEnd } from '../../../terminals/plain-text.ts';
import type { Terminal } from '../../../terminals/terminal.ts';
import { MAX_REQUESTED_CHARS, size } from '../../../calls/common-arguments.ts';
import { endpointsOf } from './flutter.ts';
import { asJson, asUncutJson, lastPart, MAX_TEXT_CHARS, session_id, stateOf } from '../result.ts';
import { afterWaiting, pattern, timeout_ms, waitAndShow } from '../waiting.ts';
import { quoted } from '../../../../shared/phrases.ts';

const MAX_COMMAND_CHARS = 200;
const MAX_FIRST_WORD_BYTES = 8192;

export const rcReadScreen = defineTool({
  name: 'rc_read_screen',
  group: 'terminal',
  description: 'What a terminal shows, or its history.',
  effect: 'read',
  listed: true,
  input: z.strictObject({
    session_id,
    mode: z.enum(['screen', 'scrollback', 'tail']).default('screen'),
    tail_lines: size.default(50),
    max_chars: size.optional(),
  }),
  phrase: () => ['Read a terminal'],
  async run({ mode, tail_lines, max_chars, ...input }, { terminals }) {
    const terminal = terminals.get(input.session_id);
    await terminal.flush();
    const { screen } = terminal;
    const text = mode === 'screen' ? screen.visible() : screen.tail(mode === 'tail' ? tail_lines : undefined);
    const maxChars = max_chars && Math.max(max_chars, 2);
    return {
      ...stateOf(terminal),
      note:
        mode === 'scrollback' && screen.isHistoryFull
          ? 'The history is full, so its oldest lines are gone.'
          : undefined,
      ...lastPart(terminal.conceal(text), 'raise max_chars', maxChars),
    };
  },
  present: asUncutJson,
});

export const rcReadStream = defineTool({
  name: 'rc_read_stream',
  group: 'terminal',
  description: 'Output in the order it was written. Pass the cursor of one read as since_cursor of the next.',
  effect: 'read',
  input: z.strictObject({
    session_id,
    since_cursor: z.int().min(0).optional().describe('Default: the oldest output that is kept'),
    max_bytes: z
      .int()
      .min(1)
      .optional()
      .describe(`Default: what fits in a usual result; at most ${MAX_REQUESTED_CHARS}`),
    strip_ansi: z.boolean().default(true),
  }),
  run({ since_cursor = 0, max_bytes, strip_ansi, ...input }, { terminals, vault }) {
    const terminal = terminals.get(input.session_id);
    const { stream } = terminal;
    if (since_cursor > stream.end)
      throw badArguments(
        `since_cursor ${since_cursor} is past the end of the output, which is ${stream.end}.`,
        'Use the cursor of an earlier read of this terminal.',
      );
    // The oldest bytes may be the second half of a secret.
    const oldest = stream.start && stream.lineStart(stream.start, stream.start + MAX_FIRST_WORD_BYTES);
    const from = Math.max(since_cursor, oldest);
    const end = Math.max(from, terminal.exit ? stream.end : settledEnd(stream, vault));
    let to = Math.min(end, from + Math.min(max_bytes ?? MAX_TEXT_CHARS, MAX_REQUESTED_CHARS));
    let text = readRange(stream, from, to, vault, !strip_ansi);
    const maxChars = max_bytes !== undefined && max_bytes > MAX_TEXT_CHARS ? Infinity : MAX_TEXT_CHARS;
    for (let chars; (chars = JSON.stringify(text).length) > maxChars;) {
      to = from + Math.floor(((to - from) * maxChars * 0.95) / chars);
      text = readRange(stream, from, to, vault, !strip_ansi);
    }
    return {
      ...stateOf(terminal),
      cursor: to,
      dropped_bytes: from - since_cursor || undefined,
      remaining_bytes: end - to || undefined,
      text: terminal.conceal(text),
    };
  },
  present: asUncutJson,
});

export const rcWaitFor = defineTool({
  name: 'rc_wait_for',
  group: 'terminal',
  description: 'Wait for text or /regex/flags in the output since your last keys, or for the exit. Returns the screen.',
  effect: 'read',
  listed: true,
  input: z.strictObject({
    session_id,
    pattern,
    timeout_ms,
    source: z.enum(['screen', 'stream']).default('screen'),
  }),
  timeoutMs: afterWaiting,
  phrase: ({ pattern }) => ['Wait for', quoted(pattern) ?? 'the terminal'],
  async run(input, context) {
    const terminal = context.terminals.get(input.session_id);
    const wait = { pattern: await compilePattern(input.pattern), source: input.source, timeoutMs: input.timeout_ms };
    await terminal.flush();
    return waitAndShow(terminal, wait, context);
  },
  present: asJson,
});

export const rcStatus = defineTool({
  name: 'rc_status',
  group: 'terminal',
  description: 'The state of one terminal, or of all.',
  effect: 'read',
  input: z.strictObject({ session_id: session_id.optional() }),
  run(input, { terminals, dartApps, vault }) {
    const statusOf = (terminal: Terminal) => {
      const { id, name, commandLine, cwd, pid, cols, rows } = terminal.summary();
      return {
        session_id: id,
        name,
        pid,
        ...stateOf(terminal),
        command: cut(vault.redact(commandLine), MAX_COMMAND_CHARS),
        cwd,
        cols,
        rows,
        bytes_read: terminal.stream.end,
        bytes_written: terminal.bytesWritten,
        app: dartApps.sessionOf(terminal).runtime?.identity.id,
        flutter: endpointsOf(dartApps.sessionOf(terminal)),
      };
    };
    if (input.session_id !== undefined) return statusOf(terminals.get(input.session_id));
    const sessions = terminals.list().map(statusOf);
    if (JSON.stringify(sessions).length <= MAX_TEXT_CHARS) return { sessions };
    return {
      sessions: sessions.map(({ session_id: id, name, pid, state, exit_code }) => ({
        session_id: id,
        name,
        pid,
        state,
        exit_code,
      })),
      truncated: 'Details are left out; ask for one session_id.',
    };
  },
  present: asJson,
});
