import type { Config } from '../base/config.ts';
import { createCore } from './core.ts';
import { createControlServices } from './live/services.ts';
import { createDeviceServices } from './connect/services.ts';
import { createFlowServices } from './flows/services.ts';
import { createInspectServices } from './logs/services.ts';
import { createNetworkServices } from './network/services.ts';
import { createPhoneServices } from './connect/phone-services.ts';
import { createScreenServices } from './screen/services.ts';
import { createTerminalServices } from './terminals/services.ts';
import { createUsageServices } from './help/services.ts';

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
