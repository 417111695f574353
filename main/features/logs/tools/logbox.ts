import { stripVTControlCharacters } from 'node:util';
import { z } from 'zod';
import type { LogBoxEntry, LogBoxState } from '../../../../shared/probe/logbox.ts';
import { ToolError } from '../../../base/errors.ts';
import { cut, hang, plural } from '../../../base/text.ts';
import { badArguments } from '../../../calls/arguments.ts';
import { defineTool, type ToolContext } from '../services.ts';
import { ownFrame } from '../../../timeline/logs.ts';
import { device } from '../../../calls/common-arguments.ts';

const MAX_SHOWN_ENTRIES = 20;
const MAX_MESSAGE_CHARS = 2000;

function present<State>(state: State | undefined): State {
  if (state) return state;
  throw new ToolError('no_logbox', 'This app has no LogBox: it is a release build or a web page.', {
    hint: 'Read errors with get_logs.',
  });
}

async function entryLines(entries: LogBoxEntry[], { app, vault, call }: ToolContext): Promise<string[]> {
  const lines = await Promise.all(
    entries.slice(-MAX_SHOWN_ENTRIES).map(async ({ level, message, count, stack, codeFrame }) => {
      const place = ownFrame(await app().needRuntime().mapStack(stack, call));
      const text = cut(
        vault.redact(stripVTControlCharacters(codeFrame && !place ? `${message}\n${codeFrame}` : message)),
        MAX_MESSAGE_CHARS,
      );
      return `${level} ${hang(text)}${count > 1 ? ` (x${count})` : ''}${place ? `  ${place.file}:${place.line}` : ''}`;
    }),
  );
  return entries.length > lines.length
    ? [`(${entries.length - lines.length} earlier ones are in get_logs)`, ...lines]
    : lines;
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
  async run({ action, message, level, expanded, subtitle, target, patterns }, context) {
    const { app, call } = context;
    const runtime = app().needJs();
    if (action === 'push') {
      if (!message) throw badArguments('push needs a message.', 'Give message.');
      const pushed = { message, subtitle, level, expanded };
      if (target === 'metro') {
        present(await runtime.ask('pushToMetro', [pushed], call));
        return 'Sent to Metro, which gives no answer. It prints the message only if it forwards client logs (Expo, or --client-logs).';
      }
      const state = present(await runtime.ask('pushToLogBox', [pushed], call));
      if (state.entries.at(-1)?.message.startsWith(message) && (state.isFullScreen || !state.isDisabled))
        return `Pushed. ${describe(state)}`;
      throw new ToolError('not_shown', 'LogBox does not show the message: the app ignores it.', {
        hint: 'Reword it, or set expanded.',
      });
    }
    const before = present(await runtime.ask('readLogBox', [], call));
    if (action === 'ignore') {
      if (!patterns?.length) throw badArguments('ignore needs patterns.', 'Give patterns: ["part of the message"].');
      const after = present(await runtime.ask('ignoreInLogBox', [patterns], call));
      return `Ignoring ${plural(patterns.length, 'pattern')} until the next reload; ${before.entries.length - after.entries.length} removed. ${describe(after)}`;
    }
    if (action === 'detect' || !before.entries.length)
      return [describe(before), ...(await entryLines(before.entries, context))].join('\n');
    const after = present(await runtime.ask('clearLogBox', [], call));
    return [
      `Dismissed ${plural(before.entries.length, 'message')}. ${describe(after)}`,
      ...(await entryLines(before.entries, context)),
    ].join('\n');
  },
});
