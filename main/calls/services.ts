import type { Config } from '../base/config.ts';
import { createCore } from './services/core.ts';
import { createControlServices } from './services/control.ts';
import { createDeviceServices } from './services/device.ts';
import { createFlowServices } from './services/flow.ts';
import { createInspectServices } from './services/inspect.ts';
import { createNetworkServices } from './services/network.ts';
import { createPhoneServices } from './services/phone.ts';
import { createScreenServices } from './services/screen.ts';
import { createTerminalServices } from './services/terminal.ts';
import { createUsageServices } from './services/usage.ts';

/** The long-lived parts of one engine. Building one must open nothing: that is what its `start` is for. */
export function createServices(config: Config) {
  const core = createCore(config);
  return {
    ...core,
    ...createControlServices(core),
    ...createDeviceServices(core),
    ...createFlowServices(core),
    ...createInspectServices(core),
    ...createNetworkServices(core),
    ...createPhoneServices(core),
    ...createScreenServices(core),
    ...createTerminalServices(core),
    ...createUsageServices(core),
  };
}

export type Services = ReturnType<typeof createServices>;

type Lifecycle = Partial<{ start(): void } & Disposable & AsyncDisposable>;

export function startServices(services: Services): void {
  for (const service of Object.values(services) as Lifecycle[]) service.start?.();
}

/** Ends every service that holds something, newest first. */
export async function disposeServices(services: Services): Promise<void> {
  for (const service of Object.values(services).reverse() as Lifecycle[]) {
    service[Symbol.dispose]?.();
    await service[Symbol.asyncDispose]?.();
  }
}
