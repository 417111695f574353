import { FATAL_TOPIC } from '../../../shared/probe/logbox.ts';
import type { Entry } from '../../../shared/timeline/entry.ts';
import { Call } from '../../base/call.ts';
import { JsRuntime } from '../../runtimes/js/js-runtime.ts';
import type { Runtime } from '../../runtimes/runtime.ts';
import type { Vault } from '../../vault/vault.ts';
import type { App } from '../app.ts';
import type { Apps } from '../apps.ts';

const MARK_TIMEOUT_MS = 10_000;
/** Enough to tell errors apart, and less than the console keeps of one. */
const COMPARED_CHARS = 100;

export const fatalText = ({ id }: Entry<'log'>): string => `${id} was not caught, and would crash a release build`;

/** Marks the log entries of JavaScript errors that would end a release build, and says so in receipts. */
export class Crashes {
  readonly #marking = new WeakMap<Runtime, Promise<void>>();

  constructor(
    private readonly apps: Apps,
    private readonly vault: Vault,
  ) {
    apps.runtimes.on('added', (runtime) => {
      if (!(runtime instanceof JsRuntime)) return;
      runtime.hooks.on('probe', ({ reports }) =>
        reports.on(FATAL_TOPIC, (message: unknown) => this.#marking.set(runtime, this.#mark(runtime, String(message)))),
      );
    });
    apps.receiptSections.push(async ({ app, afterSeq }) => {
      await this.flush(app);
      const crash = apps.timeline.list('log', { after: afterSeq, app: app.id }).find(({ fatal }) => fatal);
      return crash ? [fatalText(crash)] : [];
    });
  }

  /** Resolves when every fatal error that the app has reported is marked. */
  async flush({ runtime }: App): Promise<void> {
    await (runtime && this.#marking.get(runtime));
  }

  async #mark(runtime: JsRuntime, message: string): Promise<void> {
    const { timeline } = this.apps;
    const { origin } = runtime;
    using call = new Call(MARK_TIMEOUT_MS);
    await runtime.flush(call);
    const [start = ''] = this.vault.redact(message).slice(0, COMPARED_CHARS).split('\n');
    const logged = timeline
      .list('log', { app: origin.app })
      .findLast(
        (log) => log.epoch === origin.epoch && log.level === 'error' && this.vault.redact(log.message).includes(start),
      );
    // An app may have silenced its console.
    timeline.update('log', logged?.id ?? runtime.log({ ...origin, level: 'error', message }), { fatal: true });
  }
}
