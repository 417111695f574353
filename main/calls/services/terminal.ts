import type { Core } from './core.ts';

export function createTerminalServices(_core: Core) {
  return {};
}
