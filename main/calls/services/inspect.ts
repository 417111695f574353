import { recordActions } from '../../apps/inspect/actions.ts';
import type { Core } from './core.ts';

export function createInspectServices({ apps }: Core) {
  recordActions(apps);
  return {};
}
