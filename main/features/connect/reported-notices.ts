import { NOTICE_BINDING } from '../../../shared/notice.ts';
import { isTransient } from '../../base/errors.ts';
import { ignoring } from '../../base/faults.ts';
import type { Runtime } from '../../runtimes/runtime.ts';
import type { Apps } from '../../apps/apps.ts';

const MAX_CHARS = 300;

/** Shows what any JS app, or its host, says about itself, wherever that app's standing warnings are shown. */
export function showReportedNotices(apps: Apps): void {
  const notices = new WeakMap<Runtime, string | undefined>();
  apps.addNotice(({ runtime }) => runtime && notices.get(runtime), { isQuiet: true });
  apps.runtimes.on('added', (runtime) => {
    const hooks = runtime.capabilities.debugger?.hooks;
    if (!hooks) return;
    const report = (value: unknown) => {
      // One line, so that an app cannot forge further lines of a receipt.
      const line = typeof value === 'string' ? value.replaceAll(/\s+/g, ' ').trim() : '';
      const notice = line.length > MAX_CHARS ? `${line.slice(0, MAX_CHARS)}…` : line || undefined;
      if (notice === notices.get(runtime)) return;
      notices.set(runtime, notice);
      apps.noticesChanged();
    };
    // A debugger that refuses these, or a context that has gone, has no notice to give.
    const ignore = ignoring(isTransient);
    hooks.on('session', (cdp) => {
      cdp.send('Runtime.addBinding', { name: NOTICE_BINDING }).catch(ignore);
      cdp.on('event', (method, params) => {
        const { name, payload } = params as { name?: string; payload?: string };
        if (method === 'Runtime.bindingCalled' && name === NOTICE_BINDING) report(payload);
      });
    });
    hooks.on('probe', (probe) => void probe.callWhenFree('readNotice', []).then(report, ignore));
  });
}
