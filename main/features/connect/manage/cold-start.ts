import { coldStart, startRefused } from '../../network/start-guard.ts';
import type { ToolContext } from '../services.ts';
import type { Target } from './target.ts';

/**
 * Refuses to start an app whose first requests the device's mocks should stop. Without an `appId`, as for a link, any
 * app may be started, unless one is attached already.
 */
export async function guardLaunch(
  { apps, mocks, call }: ToolContext,
  { app, device }: Target,
  appId: string | undefined,
  restarts = false,
): Promise<void> {
  const guards = mocks.guards(app);
  // A page has its rules before its first line.
  if (!guards.length || device.platform === 'web') return;
  const attached = apps.list().filter((each) => each.device === device && each.runtime && each.isLive);
  if (!restarts && attached.some(({ runtime }) => !appId || runtime?.identity.appName === appId)) return;
  const installed = appId ? await device.packages?.list(call) : undefined;
  if (!installed?.some(({ id, isSystem }) => id === appId && isSystem))
    throw startRefused(coldStart(appId ?? 'the app'), guards);
}
