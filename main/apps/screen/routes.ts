import type { Runtime } from '../../runtimes/runtime.ts';
import type { Runtimes } from '../../runtimes/runtimes.ts';
import type { Timeline } from '../../timeline/timeline.ts';

/** Puts a route on the timeline, unless this run of the app is there already. */
export function recordRoute(timeline: Timeline, runtime: Runtime, path: string[]): void {
  const last = timeline.list('route', { app: runtime.identity.id }).at(-1);
  if (last?.epoch !== runtime.epoch || last.path.join() !== path.join())
    timeline.add('route', { ...runtime.runStamp, path });
}

export function watchRoutes(runtimes: Runtimes, timeline: Timeline): void {
  runtimes.on('added', (runtime) =>
    runtime.capabilities.screen?.onRoute((path) => recordRoute(timeline, runtime, path)),
  );
}
