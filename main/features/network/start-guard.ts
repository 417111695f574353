// Rules live in the app, so they cannot stop what it sends before they are there. A start that they cannot cover is refused.
import type { App } from '../../apps/app.ts';
import type { Call } from '../../base/call.ts';
import { ToolError } from '../../base/errors.ts';
import { mockMissed, nameGuards, SWEEP } from './misses.ts';
import type { Mocks } from './mocks.ts';

const BY_HAND =
  'If they may go out, switch the mocks off (edit_mocks {action: "off", ids}, network_condition {mode: "normal"}), start the app, and switch them on again.';

export function startRefused(why: string, guards: string[], hint = BY_HAND): ToolError {
  return new ToolError('mocks_would_miss', `${why}, so its start-up requests would get past ${nameGuards(guards)}.`, {
    hint: guards.includes(SWEEP) ? 'A sweep can do this only with writes: "repeat".' : hint,
  });
}

export const coldStart = (appName: string): string =>
  `Not started: a new process of ${appName} runs before Appglass can attach`;

/** Some apps show only by reloading that they do so in a new host, where no rule was waiting. */
export async function checkReload(mocks: Mocks, app: App, call: Call): Promise<void> {
  const by = mocks.guards(app);
  if (by.length && (await app.can('network')?.mocking?.prepareReload(call)) === false)
    throw mockMissed({ app, by, text: `${app.label} reloaded in a new host, and ran before it had the rules` });
}

/** Makes sure that the rules will be in the app's next run from its first line. */
export async function guardReload(mocks: Mocks, app: App, call: Call): Promise<void> {
  const mocking = app.can('network')?.mocking;
  if (!mocking || !mocks.inForce(app).length || (await mocking.prepareReload(call))) return;
  const guards = mocks.guards(app);
  if (guards.length)
    throw startRefused(
      `Not reloaded: ${app.label} would run before Appglass can reach it, as any app in Expo Go does`,
      guards,
    );
}
