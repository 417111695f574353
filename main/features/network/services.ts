import { Network } from './network.ts';
import type { Core } from '../core.ts';

export function createNetworkServices({ apps, vault, config }: Core) {
  vault.addFromEnvironment(config.env);
  const network = new Network(apps, vault);
  return { network, mocks: network.mocks };
}
