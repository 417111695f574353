import type { NetworkSettings } from '../../../shared/probe/network.ts';
import { PROBE_GLOBAL } from '../../../shared/probe/wire.ts';
import type { Cdp } from '../../runtimes/js/cdp.ts';
import type { JsRuntime } from '../../runtimes/js/js-runtime.ts';
import { callExpression, readProbeSource } from '../../runtimes/js/probe.ts';

/** Puts the rules in place before the app's first line, from React Native 0.87 and in a page. It ends with our session. */
export class StartScript {
  /** It has no identifier where the runtime refused it. */
  #installed: Promise<{ cdp: Cdp; key: string; identifier?: string } | undefined> = Promise.resolve(undefined);

  constructor(private readonly runtime: JsRuntime) {}

  /** Updates take turns, and `read` runs when this one's has come. An unchanged `key` sends nothing. */
  update(read: () => { key: string; settings: NetworkSettings }): Promise<unknown> {
    return (this.#installed = this.#installed.then(async (last) => {
      const { cdp, identity } = this.runtime;
      const { key, settings } = read();
      const current = last?.cdp === cdp ? last : undefined;
      if (!cdp || (current && (current.key === key || !current.identifier))) return current;
      // A page loads the probe by itself, and not into its frames.
      const before = identity.kind === 'web' ? `self.${PROBE_GLOBAL}&&` : readProbeSource();
      const source = before + callExpression('preload', 'setNetwork', [settings]);
      const [added] = await Promise.allSettled([
        cdp.send<{ identifier?: string }>('Page.addScriptToEvaluateOnNewDocument', { source }),
        current && cdp.send('Page.removeScriptToEvaluateOnNewDocument', { identifier: current.identifier }),
      ]);
      return { cdp, key, identifier: added.status === 'fulfilled' ? added.value.identifier : undefined };
    }));
  }
}
