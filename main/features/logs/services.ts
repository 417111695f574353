import type { Lifetime } from '../../base/lifetime.ts';
import { toolsWith, type CallContext } from '../../calls/tool.ts';
import type { Layers } from '../layers.ts';
import type { Builds } from '../builds/builds.ts';
import { Crashes } from './crashes.ts';
import { NativeLogs } from './native/native-logs.ts';

type Needs = Pick<Layers, 'vault' | 'timeline' | 'runtimes' | 'apps'> & { builds: Builds };

/** What an app and its device log, and its crashes. */
export function createServices(needs: Needs, lifetime: Lifetime) {
  const { apps, vault } = needs;
  return { ...needs, crashes: new Crashes(apps, vault), nativeLogs: lifetime.own(new NativeLogs(apps, vault)) };
}

export type Services = ReturnType<typeof createServices>;
export type ToolContext = CallContext & Services;
export const defineTool = toolsWith<Services>();
