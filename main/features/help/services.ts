import type { Lifetime } from '../../base/lifetime.ts';
import { toolsWith, type CallContext } from '../../calls/tool.ts';
import type { Layers } from '../layers.ts';
import { LogFile } from './log-file.ts';
import { Usage } from './usage.ts';

type Needs = Pick<Layers, 'config' | 'programs' | 'vault' | 'timeline' | 'metros' | 'apps' | 'registry'>;

/** Appglass about itself: its guides and tools, the doctor, usage statistics and its own log. */
export function createServices(needs: Needs, lifetime: Lifetime) {
  const { config, timeline, vault } = needs;
  const logFile = lifetime.own(new LogFile(config, timeline, vault));
  lifetime.onStart(() => logFile.start());
  return { ...needs, usage: lifetime.own(new Usage(config, timeline)), logFile };
}

export type Services = ReturnType<typeof createServices>;
export type ToolContext = CallContext & Services;
export const defineTool = toolsWith<Services>();
