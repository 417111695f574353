import { z } from 'zod';
import { plain } from '../../../../shared/phrases.ts';
import { cut, plural } from '../../../base/text.ts';
import { defineTool } from '../services.ts';
import {
  codeOf,
  describeList,
  describeRemoved,
  expression,
  listOf,
  placeFrom,
  POINT_TIMEOUT_MS,
  pointArguments,
  removePoints,
} from './points.ts';

export const logpoint = defineTool({
  name: 'logpoint',
  group: 'debug',
  description:
    'Log values each time a source line is about to run, with no edit and no pause. Hits show in receipts and get_logs. It survives reloads and follows its line through edits.',
  effect: 'change',
  destructive: true,
  input: z.strictObject({
    action: z.enum(['add', 'remove', 'list']).default('add'),
    ...pointArguments,
    expressions: z
      .array(expression)
      .min(1)
      .max(20)
      .optional()
      .describe('Default: the locals. Reach imports with require("src/x")'),
    times: z.int().min(1).max(1000).default(20).describe('It ends after this many hits'),
  }),
  effectOf: ({ action }) => (action === 'list' ? 'read' : 'change'),
  timeoutMs: () => POINT_TIMEOUT_MS,
  phrase: ({ action = 'add', file, id }) => [
    action === 'add' ? 'Add logpoint' : action === 'list' ? 'List logpoints' : 'Remove logpoint',
    plain(file ?? id),
  ],
  async run(input, context) {
    const { action, condition, expressions, times } = input;
    const appDebugger = context.debuggerOf(context.app());
    if (action === 'list') return { listed: listOf(appDebugger.points, 'logpoint') };
    if (action === 'remove') return { removed: await removePoints('logpoint', input, context) };
    const asked = { ...placeFrom(input), id: context.nextPointId(), condition, expressions, times };
    return { added: await appDebugger.add({ ...asked, kind: 'logpoint' }, context.call) };
  },
  present({ listed, removed, added }, _input, { vault }) {
    if (!added) return listed ? describeList(listed, 'logpoint') : describeRemoved(removed, 'logpoint');
    const when = added.placed?.spot.isTopLevel ? ' That line runs when its file loads: reload_app reaches it.' : '';
    return `Logpoint ${added.id} at ${added.file}:${added.line}, for ${plural(added.times, 'hit')}.${when}\ncode ${cut(vault.redact(codeOf(added)), 160)}`;
  },
});
