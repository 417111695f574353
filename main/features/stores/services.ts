import { toolsWith, type CallContext } from '../../calls/tool.ts';
import type { Layers } from '../layers.ts';
import { recordActions } from './redux-actions.ts';

type Needs = Pick<Layers, 'vault' | 'apps'>;

/** An app's state: its stores, storage and globals, and code that runs in it. */
export function createServices(needs: Needs) {
  recordActions(needs.apps);
  return needs;
}

export type Services = ReturnType<typeof createServices>;
export type ToolContext = CallContext & Services;
export const defineTool = toolsWith<Services>();
