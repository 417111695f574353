import { setTimer } from '../builtins.ts';
import type { ProbeContext } from '../context.ts';
import { currentRoute, findContainer } from '../react/route.ts';

/** An app without a navigator must not pay for a search on every commit. */
const MAX_SEARCHES = 20;

/** Reports each change of route, also those that no tool caused. Returns the function that looks for the navigator again. */
export function reportRoutes(context: ProbeContext): () => void {
  const { react } = context;
  let searches = 0;
  let isWatching = false;
  const report = () => context.report('route', currentRoute(react)?.path ?? []);
  function watch() {
    const container = isWatching
      ? undefined
      : (findContainer(react) as { addListener?(type: string, listener: () => void): () => void } | undefined);
    if (!container?.addListener) return;
    isWatching = true;
    const reportSoon = () => void setTimer(report, 0);
    context.hooks.add(() => {
      reportSoon();
      return container.addListener?.('state', reportSoon);
    });
  }
  react.commits.add(() => ++searches <= MAX_SEARCHES && watch());
  context.whenBooted(watch);
  return watch;
}
