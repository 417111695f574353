import { z } from 'zod';
import type { Entry } from '../../../../shared/timeline/entry.ts';
import { mappedStack } from '../../../runtimes/mapped-stack.ts';
import { fatalText } from '../crashes.ts';
import { isFatal } from '../native/native-event.ts';
import { ToolError } from '../../../base/errors.ts';
import { cut, offMargin, plural, quote } from '../../../base/text.ts';
import { defineTool } from '../services.ts';
import { device, epoch, MAX_REQUESTED_CHARS, size, verbose } from '../../../calls/common-arguments.ts';
import { clearHistory, historyNotes, readHistory } from '../../../calls/history.ts';
import { foldRepeats, framePlace, logLines, summarise } from '../format.ts';
import { draftOf, keepNative, readNative } from '../native/read.ts';
import { clock } from '../../../base/time-text.ts';
import { plain, quoted } from '../../../../shared/phrases.ts';

const maxMessageLength = size.default(500);
const limitOf = (input: { verbose: boolean }, usual: number) => (input.verbose ? MAX_REQUESTED_CHARS : usual);

/** Asking for a kind that the device's log has is asking for that log. */
const SOURCE_OF_KIND = { message: 'js', exception: 'js', crash: 'all', anr: 'native', lifecycle: 'native' } as const;

const kindsOf = ({ fatal, level }: Entry<'log'>) => (level === 'error' ? ['exception', fatal && 'crash'] : ['message']);

export const getLogs = defineTool({
  name: 'get_logs',
  group: 'see',
  description:
    'The newest log lines, with source lines for errors. source "native" has crashes and ANRs. get_log_details expands one.',
  effect: 'read',
  listed: true,
  input: z.strictObject({
    level: z.enum(['all', 'log', 'warn', 'error', 'info', 'debug']).default('all'),
    maxLogs: size.default(50),
    startFromText: z.string().optional(),
    maxMessageLength,
    summary: z.boolean().default(false),
    source: z.enum(['js', 'native', 'all']).default('js'),
    kind: z.enum(['crash', 'anr', 'exception', 'lifecycle', 'message']).optional(),
    minLevel: z.enum(['debug', 'log', 'info', 'warn', 'error', 'fatal']).default('warn').describe('Native only'),
    since: z.string().optional().describe('Native only; e.g. 5m'),
    verbose,
    epoch,
    device,
  }),
  phrase: ({ level }) => ['Read the', level !== 'all' && plain(level), 'logs'],
  async run(given, context) {
    const input = { ...given, source: given.source === 'js' ? SOURCE_OF_KIND[given.kind ?? 'message'] : given.source };
    const { level, startFromText, maxLogs, source, kind } = input;
    const [recorded, native] = await Promise.all([
      source === 'native' ? [] : readHistory('log', input, context),
      source === 'js' ? undefined : readNative(input, context),
    ]);
    const drafts = new Map(native?.lines.map((line) => [draftOf(line), line]));
    const fromConsole = recorded.filter((log) => !log.native && (!kind || log.divider || kindsOf(log).includes(kind)));
    const all = drafts.size ? [...fromConsole, ...drafts.keys()].sort((a, b) => a.time - b.time) : fromConsole;
    const start =
      startFromText === undefined
        ? 0
        : all.findIndex(({ message }) => context.vault.redact(message).includes(startFromText));
    const notes = [
      ...(source === 'native' ? [] : historyNotes('log', input.device, context)),
      ...(native?.notes ?? []),
    ];
    const crash = source === 'js' ? recorded.findLast((log) => log.native && isFatal(log.native)) : undefined;
    const standing = context.apps.covered(context.caller, input.device).map((app) => context.crashes.standing(app)?.id);
    const uncaught = fromConsole.findLast(({ id }) => standing.includes(id));
    const logs = foldRepeats(
      (start < 0 ? [] : all.slice(start)).filter(
        (log) => level === 'all' || log.level === level || log.divider || log.native,
      ),
    );
    const isSummary = input.summary || logs.every(({ divider }) => divider);
    const wanted = startFromText === undefined ? logs.slice(-maxLogs) : logs.slice(0, maxLogs);
    const shown = isSummary ? undefined : keepNative(wanted, drafts, context);
    return { hasStart: start >= 0, logs, shown, crash, uncaught, sourceNotes: notes };
  },
  present({ hasStart, logs, shown, crash, uncaught, sourceNotes }, input, { vault }) {
    const { startFromText } = input;
    const notes = [...sourceNotes];
    if (crash) notes.push(`note The app crashed at ${clock(crash.time)}: get_log_details {id: "${crash.id}"}.`);
    if (uncaught) notes.push(`note ${fatalText(uncaught)}.`);
    if (!hasStart) return [`No log line holds ${quote(startFromText ?? '')}.`, ...notes].join('\n');
    if (!shown) return [summarise(logs), ...notes].join('\n');
    const leftOut = plural(logs.length - shown.length, startFromText === undefined ? 'earlier line' : 'later line');
    if (shown.length < logs.length) notes.push(`note ${leftOut} not shown; raise maxLogs.`);
    return {
      text: [...notes, ...logLines(shown, vault, limitOf(input, input.maxMessageLength))].join('\n'),
      maxChars: limitOf(input, 0),
    };
  },
});

export const searchLogs = defineTool({
  name: 'search_logs',
  group: 'see',
  description: 'The newest log lines that hold a text, in any case.',
  effect: 'read',
  input: z.strictObject({ text: z.string().min(1), maxResults: size.default(50), maxMessageLength, verbose, device }),
  phrase: ({ text }) => ['Search the logs for', quoted(text)],
  async run(input, context) {
    const wanted = input.text.toLowerCase();
    return foldRepeats(
      (await readHistory('log', input, context)).filter(
        ({ message, divider }) => !divider && context.vault.redact(message).toLowerCase().includes(wanted),
      ),
    );
  },
  present(found, input, context) {
    const shown = found.slice(-input.maxResults);
    const header = `${plural(found.length, 'line')} with ${quote(input.text)}${shown.length < found.length ? `, newest ${shown.length} shown` : ''}`;
    const lines = logLines(shown, context.vault, limitOf(input, input.maxMessageLength));
    return {
      text: [header, ...historyNotes('log', input.device, context), ...lines].join('\n'),
      maxChars: limitOf(input, 0),
    };
  },
});

export const getLogDetails = defineTool({
  name: 'get_log_details',
  group: 'see',
  description: 'One log entry in full, with its source-mapped stack.',
  effect: 'read',
  input: z.strictObject({ id: z.string().describe('From get_logs, e.g. l31'), maxLength: size.default(4000), verbose }),
  async run(input, { timeline, runtimes, builds, call }) {
    const log = timeline.get('log', input.id.trim());
    if (!log)
      throw new ToolError('unknown_id', `There is no log entry ${input.id}; old entries leave the buffer.`, {
        hint: 'Take an id from get_logs.',
      });
    const frames = await mappedStack(log, runtimes, call, call.remainingMs);
    const run = builds.of(runtimes.list().find(({ identity }) => identity.id === log.app))?.run;
    const stack = frames.map((frame) => ({
      ...frame,
      isEditedSince: frame.mapped === true && (run?.savedAt(frame.file) ?? 0) > log.time,
    }));
    return { log, stack };
  },
  present({ log, stack }, input, { vault }) {
    const own = stack.filter((frame) => input.verbose || !frame.library);
    const frames = own.map((frame) => `  at ${frame.name} (${framePlace(frame, frame.isEditedSince)})`);
    if (own.length < stack.length)
      frames.push(`  (${plural(stack.length - own.length, 'library frame')} hidden; verbose shows them)`);
    const maxChars = limitOf(input, input.maxLength);
    const header = `${log.id} ${log.native ? `${log.native.kind} ${log.native.tag}` : log.level} ${clock(log.time)} ${log.app} epoch ${log.epoch}${log.count > 1 ? ` (x${log.count})` : ''}`;
    return {
      text: [header, `  ${cut(vault.redact(log.details ?? log.message), maxChars, 'raise maxLength')}`, ...frames]
        .map(offMargin)
        .join('\n'),
      maxChars: maxChars + 10_000,
    };
  },
});

export const clearLogs = defineTool({
  name: 'clear_logs',
  group: 'see',
  description: 'Start your view of the logs afresh. The developer and other agents still see everything.',
  effect: 'read',
  readOnly: false,
  input: z.strictObject({ device }),
  run: (input, context) => clearHistory('log', input.device, context),
  present: (count) => `Cleared ${plural(count, 'log line')} from your view.`,
});
