import { toolsWith, type CallContext } from '../../calls/tool.ts';
import type { Layers } from '../layers.ts';
import type { Builds } from '../builds/builds.ts';

type Needs = Pick<Layers, 'config' | 'vault' | 'apps'> & { builds: Builds };

/** The component tree, and the way from a pixel to its line of source. */
export function createServices(needs: Needs) {
  return needs;
}

export type Services = ReturnType<typeof createServices>;
export type ToolContext = CallContext & Services;
export const defineTool = toolsWith<Services>();
