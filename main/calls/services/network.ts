import type { Core } from './core.ts';

export function createNetworkServices(_core: Core) {
  return {};
}
