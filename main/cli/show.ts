import type { EngineFile } from '../../shared/engine-file.ts';
import { takeConfig } from '../base/config.ts';
import { findOrHostEngine } from './host.ts';
import { interruptSignal, untilAborted } from './interrupt.ts';
import { openBrowser, showWindow } from './window.ts';

/** Shows the dashboard in the desktop app, or else in a browser. `parameters` reach either; `announce` words the address. */
export async function showDashboard(
  parameters: Record<string, string>,
  announce: (info: EngineFile, home: string) => string,
): Promise<void> {
  const interrupted = interruptSignal();
  const config = takeConfig();
  const args = Object.entries(parameters).map(([name, value]) => `--${name}=${value}`);
  if (await showWindow(config, interrupted, args)) return;

  await using engine = await findOrHostEngine(config);
  const url = new URL(engine.info.dashboardUrl);
  url.search = new URLSearchParams(parameters).toString();
  console.log(announce({ ...engine.info, dashboardUrl: url.href }, config.home));
  await openBrowser(url.href, config);
  if (engine.isOurs) await untilAborted(interrupted);
}
