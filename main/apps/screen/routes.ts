import { z } from 'zod';
import { JsRuntime } from '../../runtimes/js/js-runtime.ts';
import type { Runtime } from '../../runtimes/runtime.ts';
import type { Runtimes } from '../../runtimes/runtimes.ts';
import type { Timeline } from '../../timeline/timeline.ts';

const reportedPath = z.array(z.string().max(200)).min(1).max(20);

/** Puts a route on the timeline, unless this run of the app is there already. */
export function recordRoute(timeline: Timeline, runtime: Runtime, path: string[]): void {
  const last = timeline.list('route', { app: runtime.identity.id }).at(-1);
  if (last?.epoch !== runtime.epoch || last.path.join() !== path.join())
    timeline.add('route', { ...runtime.origin, path });
}

export function watchRoutes(runtimes: Runtimes, timeline: Timeline): void {
  runtimes.on('added', (runtime) => {
    if (!(runtime instanceof JsRuntime)) return;
    runtime.hooks.on('probe', (probe) =>
      probe.reports.on('route', (report) => {
        const { data: path } = reportedPath.safeParse(report);
        if (path) recordRoute(timeline, runtime, path);
      }),
    );
  });
}
