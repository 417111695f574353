import { z } from 'zod';
import type { ErrorCode } from '../../../../shared/error-codes.ts';
import type { NavigationVerb, RouterState } from '../../../../shared/probe/navigation.ts';
import { AppRun } from '../../../apps/app-run.ts';
import { findDestination, routeNames, type Destination } from '../destination.ts';
import { Action } from '../../../apps/action.ts';
import { presentReceipt, type Receipt } from '../../../apps/receipt.ts';
import { ToolError } from '../../../base/errors.ts';
import { offMargin, quote } from '../../../base/text.ts';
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

/** One try to move the router. */
interface Move {
  verb: NavigationVerb;
  destination?: Destination;
  wasThere: boolean;
  receipt: Receipt;
  thrown?: string;
  /** Absent when the router could not be read afterwards. */
  reached?: RouterState;
}

type Finding = 'threw' | 'restarted' | 'routerGone' | 'already' | 'held' | 'redirected' | 'moved';

const ERROR_CODES: Partial<Record<Finding, ErrorCode>> = {
  threw: 'threw',
  restarted: 'app_reloaded',
  routerGone: 'not_moved',
  held: 'not_moved',
  redirected: 'redirected',
};

/** Going back has no destination. */
function destinationOf(to: string | undefined, verb: NavigationVerb, state: RouterState): Destination | undefined {
  const advice = 'Give `to`, or action "back" alone.';
  if (verb === 'back') {
    if (to !== undefined) throw badArguments('back takes no destination.', advice);
    if (state.canGoBack) return undefined;
    throw new ToolError('no_history', `There is no screen behind ${place(state)}.`, {
      hint: 'Name a route with `to`.',
    });
  }
  if (to === undefined && verb !== 'reset')
    throw badArguments(`${verb} needs \`to\`. Routes: ${routeNames(state.routes).join(', ')}.`, advice);
  const first = state.router === 'Expo Router' ? '/' : (state.routes[0]?.path[0] ?? '');
  return findDestination(to ?? first, verb, state);
}

function judgeMove(before: RouterState, { destination, wasThere, receipt, thrown, reached }: Move): Finding {
  if (thrown) return 'threw';
  if (receipt.ended === 'restarted') return 'restarted';
  if (!reached) return 'routerGone';
  if (reached.signature === before.signature) return wasThere ? 'already' : 'held';
  return destination?.isReached(reached.path) === false ? 'redirected' : 'moved';
}

function describeMove(finding: Finding, before: RouterState, move: Move): string {
  const { verb, destination, thrown = '', reached = before } = move;
  return {
    threw: `${before.router} threw ${quote(thrown)}`,
    restarted: `asked ${before.router} to move, and could not see where it led`,
    routerGone: 'the router went away before it had moved',
    already: `already at ${place(reached)}`,
    held: `the route stayed ${place(reached)}: a guard or a beforeRemove listener may have held it`,
    redirected: `ended at ${place(reached)}, not at ${destination?.to.join(' > ')}`,
    moved: `${verb === 'back' ? 'went back' : 'navigated'} to ${place(reached)} (${reached.router})`,
  }[finding];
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
    if (routeTable && to === undefined && verb !== 'back' && verb !== 'reset') return { before };
    const destination = destinationOf(to, verb, before);
    const wasThere = verb === 'navigate' && destination?.isReached(before.path) === true;

    const action = await Action.begin(app(), { vault }, call, { run });
    const waitMs = wasThere ? 0 : MOVE_TIMEOUT_MS;
    const answer = await action.perform('navigate', verb, destination?.to ?? [], params ?? null, waitMs);
    const receipt = await action.settle();
    const reached = receipt.after && (await action.ask('readRouter'));
    const move: Move = { verb, destination, wasThere, receipt, thrown: answer?.thrown, reached };
    return { before, move, finding: judgeMove(before, move) };
  },
  present({ before, move, finding }, { routeTable }, { vault }) {
    if (!move) return table(before).map(offMargin).join('\n');
    const more = routeTable && move.reached ? table(move.reached) : [];
    return {
      ...presentReceipt(describeMove(finding, before, move), move.receipt, { vault }, { more }),
      errorCode: ERROR_CODES[finding],
    };
  },
});
