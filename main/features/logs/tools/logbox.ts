import { stripVTControlCharacters } from 'node:util';
import { z } from 'zod';
import type { LogBoxEntry, LogBoxState } from '../../../../shared/probe/logbox.ts';
import type { StackFrame } from '../../../../shared/timeline/log.ts';
import { ToolError } from '../../../base/errors.ts';
import { cut, hang, offMargin, plural } from '../../../base/text.ts';
import { badArguments } from '../../../calls/arguments.ts';
import { defineTool, type ToolContext } from '../services.ts';
import { ownFrame } from '../../../timeline/logs.ts';
import type { Vault } from '../../../vault/vault.ts';
import { device } from '../../../calls/common-arguments.ts';

const MAX_SHOWN_ENTRIES = 20;
const MAX_MESSAGE_CHARS = 2000;

/** An entry with the line of the app's own source that it came from. */
type PlacedEntry = LogBoxEntry & { place?: StackFrame };

type LogBoxOutcome =
  | { did: 'pushToMetro' }
  | { did: 'push'; state: LogBoxState }
  | { did: 'ignore'; state: LogBoxState; patternCount: number; removedCount: number }
  | { did: 'detect' | 'dismiss'; state: LogBoxState; heldCount: number; newest: PlacedEntry[] };

function needLogBox<State>(state: State | undefined): State {
  if (state) return state;
  throw new ToolError('no_logbox', 'This app has no LogBox: it is a release build or a web page.', {
    hint: 'Read errors with get_logs.',
  });
}

const placeNewest = (entries: LogBoxEntry[], { app, call }: ToolContext): Promise<PlacedEntry[]> =>
  Promise.all(
    entries.slice(-MAX_SHOWN_ENTRIES).map(async (entry) => ({
      ...entry,
      place: ownFrame(await app().needRuntime().mapStack(entry.stack, call)),
    })),
  );

function entryLine({ level, message, count, codeFrame, place }: PlacedEntry, vault: Vault): string {
  const whole = stripVTControlCharacters(codeFrame && !place ? `${message}\n${codeFrame}` : message);
  const text = hang(cut(vault.redact(whole), MAX_MESSAGE_CHARS));
  return `${level} ${text}${count > 1 ? ` (x${count})` : ''}${place ? `  ${place.file}:${place.line}` : ''}`;
}

const describe = ({ entries, isDisabled, isFullScreen }: LogBoxState) =>
  entries.length
    ? `LogBox holds ${plural(entries.length, 'message')}, ${isFullScreen ? 'open full screen' : isDisabled ? 'hidden by ignoreAllLogs' : 'shown as a banner'}.`
    : 'LogBox is empty.';

export const logbox = defineTool({
  name: 'logbox',
  group: 'act',
  description:
    "React Native's error overlay: detect it, dismiss it (returning what it held), ignore messages until the next reload, or push one to the developer.",
  effect: 'change',
  effectOf: ({ action }) => (action === 'detect' ? 'read' : 'change'),
  openWorld: false,
  input: z.strictObject({
    action: z.enum(['dismiss', 'push', 'ignore', 'detect']),
    message: z.string().min(1).max(10_000).optional(),
    level: z.enum(['error', 'warning']).default('error'),
    expanded: z.boolean().default(false).describe('Open it full screen'),
    subtitle: z.string().max(1000).optional(),
    target: z.enum(['logbox', 'metro']).default('logbox').describe("metro prints to the dev server's terminal"),
    patterns: z.array(z.string().min(1)).max(100).optional().describe('Parts of messages to ignore'),
    device,
  }),
  async run({ action, message, level, expanded, subtitle, target, patterns }, context): Promise<LogBoxOutcome> {
    const { app, call } = context;
    const js = app().need('debugger');
    if (action === 'push') {
      if (!message) throw badArguments('push needs a message.', 'Give message.');
      const pushed = { message, subtitle, level, expanded };
      if (target === 'metro') {
        needLogBox(await js.ask('pushToMetro', [pushed], call));
        return { did: 'pushToMetro' };
      }
      const state = needLogBox(await js.ask('pushToLogBox', [pushed], call));
      if (state.entries.at(-1)?.message.startsWith(message) && (state.isFullScreen || !state.isDisabled))
        return { did: 'push', state };
      throw new ToolError('not_shown', 'LogBox does not show the message: the app ignores it.', {
        hint: 'Reword it, or set expanded.',
      });
    }
    const before = needLogBox(await js.ask('readLogBox', [], call));
    if (action === 'ignore') {
      if (!patterns?.length) throw badArguments('ignore needs patterns.', 'Give patterns: ["part of the message"].');
      const state = needLogBox(await js.ask('ignoreInLogBox', [patterns], call));
      const removedCount = before.entries.length - state.entries.length;
      return { did: 'ignore', state, patternCount: patterns.length, removedCount };
    }
    const heldCount = before.entries.length;
    const did = heldCount ? action : 'detect';
    const state = did === 'dismiss' ? needLogBox(await js.ask('clearLogBox', [], call)) : before;
    return { did, state, heldCount, newest: await placeNewest(before.entries, context) };
  },
  present(outcome, _input, { vault }) {
    if (outcome.did === 'pushToMetro')
      return 'Sent to Metro, which gives no answer. It prints the message only if it forwards client logs (Expo, or --client-logs).';
    const now = describe(outcome.state);
    if (outcome.did === 'push') return `Pushed. ${now}`;
    if (outcome.did === 'ignore')
      return `Ignoring ${plural(outcome.patternCount, 'pattern')} until the next reload; ${outcome.removedCount} removed. ${now}`;
    const { did, heldCount, newest } = outcome;
    return [
      did === 'dismiss' ? `Dismissed ${plural(heldCount, 'message')}. ${now}` : now,
      ...(heldCount > newest.length ? [`(${heldCount - newest.length} earlier ones are in get_logs)`] : []),
      ...newest.map((entry) => entryLine(entry, vault)),
    ]
      .map(offMargin)
      .join('\n');
  },
});
