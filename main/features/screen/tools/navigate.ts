import type { ErrorCode } from '../../../../shared/error-codes.ts';
import { z } from 'zod';
import type { RouterState } from '../../../../shared/probe/navigation.ts';
import { AppRun } from '../../../apps/app-run.ts';
import { findDestination, routeNames } from '../destination.ts';
import { Action } from '../../../apps/receipt.ts';
import { ToolError } from '../../../base/errors.ts';
import { quote } from '../../../base/text.ts';
import { badArguments } from '../../../calls/arguments.ts';
import { defineTool } from '../services.ts';
import { device } from '../../../calls/common-arguments.ts';
import { after, plain } from '../../../../shared/phrases.ts';

const MOVE_TIMEOUT_MS = 2000;

const place = ({ path }: RouterState) => path.join(' > ');

function table(state: RouterState): string[] {
  const note =
    state.router === 'React Navigation'
      ? ['note Screens of a navigator that has not been opened, or that are not rendered now, are not known.']
      : [];
  return [`${state.router}, at ${place(state)}. Routes:`, ...routeNames(state.routes), ...note];
}

export const navigate = defineTool({
  name: 'navigate',
  group: 'act',
  description: 'Go to a screen through React Navigation (by name) or Expo Router (by path), and verify that it moved.',
  effect: 'act',
  effectOf: ({ to, action }) => (to === undefined && action === 'navigate' ? 'read' : 'act'),
  listed: true,
  input: z.strictObject({
    to: z.string().min(1).max(2000).optional(),
    params: z.record(z.string(), z.unknown()).optional(),
    action: z.enum(['navigate', 'push', 'replace', 'back', 'reset']).default('navigate'),
    routeTable: z.boolean().optional().describe('List the routes'),
    device,
  }),
  phrase: ({ to, action }) => ['Navigate', after('to', plain(to)) ?? plain(action)],
  async run({ to, params, action: verb, routeTable }, { app, vault, call }) {
    const run = new AppRun(app());
    const before = await run.ask('readRouter', [], call);
    if (!before)
      throw new ToolError('no_router', 'No React Navigation container or Expo Router is mounted and ready.', {
        hint: 'Use tap, or open a deep link with manage_device.',
      });
    const hasNoTarget = to === undefined && verb !== 'back' && verb !== 'reset';
    if (hasNoTarget && routeTable) return table(before).join('\n');
    if (hasNoTarget || (verb === 'back' && to !== undefined))
      throw badArguments(
        hasNoTarget
          ? `${verb} needs \`to\`. Routes: ${routeNames(before.routes).join(', ')}.`
          : 'back takes no destination.',
        'Give `to`, or action "back" alone.',
      );
    if (verb === 'back' && !before.canGoBack)
      throw new ToolError('no_history', `There is no screen behind ${place(before)}.`, {
        hint: 'Name a route with `to`.',
      });
    const first = before.router === 'Expo Router' ? '/' : (before.routes[0]?.path[0] ?? '');
    const destination = verb === 'back' ? undefined : findDestination(to ?? first, verb, before);
    const wasThere = verb === 'navigate' && destination?.isReached(before.path) === true;

    const action = await Action.begin(app(), { vault }, call, { run });
    const { thrown } =
      (await action.perform('navigate', verb, destination?.to ?? [], params ?? null, wasThere ? 0 : MOVE_TIMEOUT_MS)) ??
      {};
    const receipt = await action.finish();
    const after = receipt.after && (await action.ask('readRouter'));
    const [outcome, errorCode] = ((): [string, ErrorCode?] => {
      if (thrown) return [`${before.router} threw ${quote(thrown)}`, 'threw'];
      if (receipt.ended === 'restarted')
        return [`asked ${before.router} to move, and could not see where it led`, 'app_reloaded'];
      if (!after) return ['the router went away before it had moved', 'not_moved'];
      const hasMoved = after.signature !== before.signature;
      if (!hasMoved && wasThere) return [`already at ${place(after)}`];
      if (!hasMoved)
        return [`the route stayed ${place(after)}: a guard or a beforeRemove listener may have held it`, 'not_moved'];
      if (destination?.isReached(after.path) === false)
        return [`ended at ${place(after)}, not at ${destination.to.join(' > ')}`, 'redirected'];
      return [`${verb === 'back' ? 'went back' : 'navigated'} to ${place(after)} (${after.router})`];
    })();
    return {
      text: [`${outcome}. ${receipt.verdict}`, ...receipt.lines, ...(routeTable && after ? table(after) : [])].join(
        '\n',
      ),
      errorCode,
    };
  },
});
