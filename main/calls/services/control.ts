import type { Core } from './core.ts';

export function createControlServices(_core: Core) {
  return {};
}
