// Which app a flow is for, and keeping its steps away from any other.
import { findByAppId, hasAppId, isInstalled, isPageAddress } from '../../../apps/app-id.ts';
import type { App } from '../../../apps/app.ts';
import { readScreen } from '../../../apps/screen/screen.ts';
import type { Call } from '../../../base/call.ts';
import { ToolError } from '../../../base/errors.ts';
import { defineVariables, interpolate } from '../format/expressions.ts';
import { flag } from '../format/fields.ts';
import { allSteps, type Flow, type Step } from '../format/flow.ts';
import type { ToolContext } from '../services.ts';

const APP_STEPS = ['launchApp', 'stopApp', 'killApp', 'clearState'];

/** One whose option is a variable may. */
export const clearsState = ({ command, input }: Step): boolean =>
  command === 'clearState' || (command === 'launchApp' && flag.safeParse(input.clearState ?? 'false').data !== false);

/** The ids in a flow's header, or else the first that one of its steps gives outright. */
function idsOf(flow: Flow, env: Record<string, string> = {}, platform = ''): string[] {
  const variables = new Map(Object.entries(env)).set('maestro.platform', platform);
  const inHeader = [flow.appId, flow.url].filter((id) => id !== undefined);
  if (inHeader.some((id) => id.includes('${'))) defineVariables(flow.env, variables);
  if (inHeader.length) return interpolate(inHeader, variables);
  return allSteps(flow)
    .map(({ command, input, inner }) => (APP_STEPS.includes(command) ? input.appId : inner?.appId))
    .filter((id): id is string => typeof id === 'string' && !id.includes('${'))
    .slice(0, 1);
}

/** The app that a flow begins on, and its id where the flow gives one. */
export async function chooseApp(
  flow: Flow,
  { device, env }: { device?: string; env?: Record<string, string> },
  { apps, caller, call }: ToolContext,
): Promise<{ app: App; appId?: string }> {
  await call.race(Promise.all(apps.list().map(async (app) => app.pairing)));
  const candidates = apps.covered(caller, device);
  const platforms = new Set(candidates.map((app) => app.summary().platform));
  const ids = [...platforms].flatMap((platform) => idsOf(flow, env, platform));
  const appId = ids.find((id) => candidates.some((app) => app.isLive && hasAppId(app, id))) ?? ids[0];
  if (appId !== undefined) return { app: await findByAppId(apps, candidates, appId, call), appId };
  const running = candidates.filter(({ runtime, isLive }) => runtime && isLive);
  if (running.length > 1 && allSteps(flow).some(clearsState))
    throw new ToolError(
      'ambiguous_device',
      `The flow clears an app's data, and does not say which: ${running.map(({ label }) => label).join(' or ')}.`,
      { hint: 'Give appId in its header, or the id of one in `device`.' },
    );
  return { app: apps.pick({ device }, caller) };
}

/** Only React Native tells its package name, so only its apps are known to be another. */
export const isOtherApp = (app: App, appId: string): boolean =>
  app.isLive && app.runtime?.identity.kind === 'react-native' && !hasAppId(app, appId);

export const notInFront = (appId: string, what: string): ToolError =>
  new ToolError('wrong_app', `The flow is for ${appId}, but ${what}.`, {
    hint: 'Correct its appId, or bring the app to the front with launchApp.',
  });

/**
 * Refuses when another attached app has the screen. Once the app has been seen there, the system's own windows and
 * apps such as a browser may come before it. Until then, nothing may.
 */
export async function needInFront(app: App, appId: string, hasBeenSeen: boolean, call: Call): Promise<void> {
  const { device } = app;
  if (!device || isPageAddress(appId)) return;
  const others = app.apps.list().filter((other) => other.device === device && isOtherApp(other, appId));
  if (hasBeenSeen && !others.length) return;
  const { foreground } = (await device.systemUi?.(call)) ?? {};
  if (foreground) {
    const isWrong = hasBeenSeen ? others.some((other) => hasAppId(other, foreground)) : foreground !== appId;
    if (isWrong) throw notInFront(appId, `${foreground} is in front on ${device.name}`);
    return;
  }
  for (const other of others)
    if ((await readScreen(other, call)).source === 'runtime') throw notInFront(appId, `${other.label} is in front`);
  if (!hasBeenSeen && (await isInstalled(app, appId, call)) === false)
    throw notInFront(appId, `that is not installed on ${device.name}`);
}
