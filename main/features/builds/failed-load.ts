// An app whose bundle does not build starts no context, and would seem to be starting for ever.
import type { EventEmitter } from 'node:events';
import { Call } from '../../base/call.ts';
import { isTransient } from '../../base/errors.ts';
import { ignoring } from '../../base/faults.ts';
import type { AppBuild } from './app-build.ts';
import { errorHeadline } from './build-error.ts';

/** Metro is asked about a load that takes longer than this. Expo's reports no errors by itself. */
const SLOW_LOAD_MS = 3000;
const LOAD_TIMEOUT_MS = 24 * 3600_000;

/** Marks the app as stalled for as long as it waits for a bundle that does not build. */
export function watchLoads(build: AppBuild, metros: EventEmitter<{ metroError: [] }>, stopped: AbortSignal): void {
  const { runtime } = build;
  const isLoading = () => runtime.state === 'connecting';
  let isWatching = false;

  async function watch(): Promise<void> {
    using call = new Call(LOAD_TIMEOUT_MS, stopped);
    while (isLoading() && !runtime.isStalled) {
      let checks = 0;
      await call.until(metros, 'metroError', () => checks++ > 0, SLOW_LOAD_MS);
      if (isLoading()) await build.compile(call);
      if (isLoading() && build.error)
        runtime.stall(
          `its bundle does not build: ${errorHeadline(build.error)}`,
          'Fix it; get_bundle_errors has the details. Then reload_app, unless the app loads again by itself.',
        );
    }
  }

  build.on('changed', () => {
    if (runtime.isStalled && !build.error) runtime.setState('connecting', 'reloading');
    if (isWatching || !isLoading() || runtime.isStalled || !build.run) return;
    isWatching = true;
    void watch()
      .catch(ignoring(isTransient, () => stopped.aborted))
      .finally(() => (isWatching = false));
  });
}
