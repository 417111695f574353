import type { Core } from './core.ts';

export function createScreenServices(_core: Core) {
  return {};
}
