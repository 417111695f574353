import type { Core } from './core.ts';

export function createPhoneServices(_core: Core) {
  return {};
}
