import type { Lifetime } from '../../base/lifetime.ts';
import { toolsWith, type CallContext } from '../../calls/tool.ts';
import type { Layers } from '../layers.ts';
import { Builds } from './builds.ts';

type Needs = Pick<Layers, 'vault' | 'timeline' | 'metros' | 'apps' | 'ocr'>;

/** Whether each app runs what is on disk, and why not. */
export function createServices(needs: Needs, lifetime: Lifetime) {
  const { metros, ...handed } = needs;
  return { ...handed, builds: lifetime.own(new Builds(needs.apps, metros)) };
}

export type Services = ReturnType<typeof createServices>;
export type ToolContext = CallContext & Services;
export const defineTool = toolsWith<Services>();
