// Finding an app by its own id: a package name, a bundle id, or a page's address.
import type { Call } from '../base/call.ts';
import { ToolError } from '../base/errors.ts';
import { isToolError } from '../base/expected-errors.ts';
import { ignoring } from '../base/faults.ts';
import { quote } from '../base/text.ts';
import type { App } from './app.ts';
import { ambiguousApps, type Apps } from './apps.ts';

export const isPageAddress = (appId: string): boolean => /^https?:/i.test(appId);

export function hasAppId({ runtime }: App, appId: string): boolean {
  if (!runtime) return false;
  const { kind, appName, origin } = runtime.identity;
  return appName === appId || (kind === 'web' && URL.parse(appId)?.origin === origin);
}

export const wrongApp = ({ label }: App, appId: string): ToolError =>
  new ToolError('wrong_app', `${label} is not ${quote(appId)}, so it was left alone.`, {
    hint: 'Correct the id, or name the device that has that app in `device`.',
  });

export async function isInstalled({ device }: App, appId: string, call: Call): Promise<boolean | undefined> {
  return (await device?.packages?.list(call))?.some(({ id }) => id === appId);
}

/** One app for each device that could have a native app, live ones first. */
function onePerDevice(candidates: App[], appId: string): App[] {
  const rank = (app: App) => (hasAppId(app, appId) ? 0 : app.isLive ? 1 : 2);
  const native = candidates.filter(({ device }) => device && device.platform !== 'web');
  return native
    .sort((a, b) => rank(a) - rank(b))
    .filter((app, at) => native.findIndex(({ device }) => device === app.device) === at);
}

/**
 * The candidate that runs the app, or else one on the device where it is installed. That one may run another app, or
 * none. A lone device is not asked what it has: whatever is done to the app there fails if it is missing.
 */
export async function findByAppId(apps: Apps, candidates: App[], appId: string, call: Call): Promise<App> {
  let found = candidates.filter((app) => app.isLive && hasAppId(app, appId));
  if (!found.length && !isPageAddress(appId)) {
    const devices = onePerDevice(candidates, appId);
    const has = async (app: App) => devices.length === 1 || isInstalled(app, appId, call).catch(ignoring(isToolError));
    const answers = await Promise.all(devices.map(has));
    found = devices.filter((_app, at) => answers[at]);
  }
  const [only, ...others] = found;
  if (others.length) throw ambiguousApps(appId, found);
  if (only) return only;
  throw new ToolError('no_app', `No app here is ${quote(appId)}. ${apps.describeLive()}`, {
    hint: isPageAddress(appId)
      ? 'Open the page first with connect_app {url}.'
      : 'Correct the id, or start the device that has it. manage_device {action: "list_packages"} shows the ids.',
  });
}
