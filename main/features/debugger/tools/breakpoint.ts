import { z } from 'zod';
import { plain } from '../../../../shared/phrases.ts';
import { cut } from '../../../base/text.ts';
import { MAX_WAIT_MS } from '../../../calls/common-arguments.ts';
import { logLines } from '../../../apps/receipt.ts';
import { DEFAULT_PAUSE_MS } from '../pauses.ts';
import { defineTool, type ToolContext } from '../services.ts';
import { findStuck } from '../stuck.ts';
import {
  codeOf,
  describeList,
  describeRemoved,
  listOf,
  placeFrom,
  POINT_TIMEOUT_MS,
  pointArguments,
  removePoints,
} from './points.ts';

const MOVES = { continue: 'resume', step_over: 'stepOver', step_into: 'stepInto', step_out: 'stepOut' } as const;
const PHRASES: Partial<Record<string, string>> = {
  add: 'Add breakpoint',
  remove: 'Remove breakpoint',
  list: 'List breakpoints',
  continue: 'Continue',
  step_over: 'Step over',
  step_into: 'Step into',
  step_out: 'Step out',
  where: 'Find where the app is',
};

/** The next pause, or else that the app runs, with what it logged on the way. */
async function move(action: keyof typeof MOVES, { app, call, vault, debuggerOf }: ToolContext): Promise<string> {
  const afterSeq = app().timeline.seq;
  const pause = await debuggerOf(app()).pauses.move(MOVES[action], call);
  const running =
    action === 'continue'
      ? 'The app is running.'
      : 'The app is running: the step has left its own code, or is in a long call.';
  return [pause ?? running, ...logLines(app(), afterSeq, { vault })].join('\n');
}

export const breakpoint = defineTool({
  name: 'breakpoint',
  group: 'debug',
  description:
    'Pause before a source line runs. The action that reaches it returns the place and the locals; execute_in_app then runs in that frame. `where` says what a paused or frozen app is running.',
  effect: 'change',
  destructive: true,
  input: z.strictObject({
    action: z.enum(['add', 'remove', 'list', 'continue', 'step_over', 'step_into', 'step_out', 'where']).default('add'),
    ...pointArguments,
    pauseMs: z
      .int()
      .min(1)
      .max(MAX_WAIT_MS)
      .default(DEFAULT_PAUSE_MS)
      .describe('A pause with no command ends after this'),
  }),
  effectOf: ({ action }) => (action === 'list' || action === 'where' ? 'read' : 'change'),
  timeoutMs: () => POINT_TIMEOUT_MS,
  phrase: ({ action, file, id }) => [PHRASES[plain(action) ?? 'add'] ?? 'Breakpoint', plain(file ?? id)],
  async run(input, context) {
    const { action, condition, pauseMs } = input;
    const { call, vault } = context;
    const appDebugger = context.debuggerOf(context.app());
    const { points, pauses } = appDebugger;
    if (action === 'list')
      return [describeList(listOf(points, 'breakpoint'), 'breakpoint'), pauses.description].filter(Boolean).join('\n');
    if (action === 'where') return pauses.description ?? findStuck(appDebugger, call);
    if (action === 'remove') {
      const removed = describeRemoved(await removePoints('breakpoint', input, context), 'breakpoint');
      return pauses.headline ? `${removed} The app is still paused: {action: "continue"} lets it go on.` : removed;
    }
    if (action !== 'add') return move(action, context);
    const asked = { ...placeFrom(input), id: context.nextPointId(), condition, pauseMs };
    const added = await appDebugger.add({ ...asked, kind: 'breakpoint', times: Number.MAX_SAFE_INTEGER }, call);
    return `Breakpoint ${added.id} at ${added.file}:${added.line}.\ncode ${cut(vault.redact(codeOf(added)), 160)}`;
  },
});
