import { LRUCache } from 'lru-cache';
import type { App } from '../../apps/app.ts';
import { ToolError } from '../../base/errors.ts';
import { toolsWith, type CallContext } from '../../calls/tool.ts';
import type { Runtime } from '../../runtimes/runtime.ts';
import type { Builds } from '../builds/builds.ts';
import type { Layers } from '../layers.ts';
import { AppDebugger } from './app-debugger.ts';
import type { CpuProfile } from './cpu.ts';

const KEPT_PROFILES = 50;

type Needs = Pick<Layers, 'programs' | 'vault' | 'apps'> & { builds: Builds };

/** Logpoints, breakpoints, coverage of edits and CPU profiles. */
export function createServices({ builds, ...needs }: Needs) {
  const { apps } = needs;
  const debuggers = new WeakMap<Runtime, AppDebugger>();
  let points = 0;
  apps.runtimes.on('added', (runtime) => {
    const [js, build] = [runtime.capabilities.debugger, builds.of(runtime)];
    if (!js || !build) return;
    const added = new AppDebugger(runtime, js, build, apps);
    added.pauses.on('changed', () => apps.noticesChanged());
    debuggers.set(runtime, added);
  });
  apps.addNotice(({ runtime }) => {
    const headline = runtime && debuggers.get(runtime)?.pauses.headline;
    return headline && `${headline}. breakpoint {action: "continue"} lets it go on.`;
  });
  return {
    ...needs,
    /** The last profile of each app and flow. */
    cpuProfiles: new LRUCache<string, CpuProfile>({ max: KEPT_PROFILES }),
    nextPointId: () => `g${++points}`,
    debuggerOf(app: App): AppDebugger {
      const found = debuggers.get(app.needRuntime());
      if (found) return found;
      throw new ToolError('unsupported', `${app.label} is not a JavaScript app, and only those can be debugged.`, {
        hint: 'Use execute_in_app and get_logs, or Dart DevTools.',
      });
    },
  };
}

export type Services = ReturnType<typeof createServices>;
export type ToolContext = CallContext & Services;
export const defineTool = toolsWith<Services>();
