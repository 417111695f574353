import { FATAL_TOPIC } from '../../../shared/probe/logbox.ts';
import type { Entry, RunStamp } from '../../../shared/timeline/entry.ts';
import type { App } from '../../apps/app.ts';
import type { Apps } from '../../apps/apps.ts';
import { Call } from '../../base/call.ts';
import { isTransient } from '../../base/errors.ts';
import { ignoring } from '../../base/faults.ts';
import type { Runtime } from '../../runtimes/runtime.ts';
import type { Vault } from '../../vault/vault.ts';

const MARK_TIMEOUT_MS = 10_000;
const RECEIPT_WAIT_MS = 2000;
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
      runtime.capabilities.debugger?.hooks.on('probe', (probe, isNewRun) => {
        probe.reports.on(FATAL_TOPIC, (message) => this.#follow(runtime, () => message));
        if (isNewRun && runtime.identity.kind === 'react-native')
          this.#follow(runtime, async (call) => {
            await runtime.connected(call);
            return probe.call('startUpError', [], call);
          });
      });
    });
    apps.addReceiptSection(async ({ app, afterSeq, call }) => {
      await call.within(RECEIPT_WAIT_MS, this.flush(app));
      const crash = apps.timeline.list('log', { after: afterSeq, app: app.id }).find(({ fatal }) => fatal);
      return crash ? [fatalText(crash)] : [];
    });
  }

  /** Resolves when every fatal error that the app has reported is marked. */
  async flush({ runtime }: App): Promise<void> {
    await (runtime && this.#marking.get(runtime));
  }

  #follow(runtime: Runtime, read: (call: Call) => string | Promise<string | undefined>): void {
    const { runStamp } = runtime;
    const mark = async () => {
      using call = new Call(MARK_TIMEOUT_MS);
      const message = await read(call);
      if (message !== undefined) await this.#mark(runtime, runStamp, message, call);
    };
    // An app that goes away meanwhile has nothing more to say.
    this.#marking.set(
      runtime,
      Promise.all([this.#marking.get(runtime), mark().catch(ignoring(isTransient))]).then(() => {}),
    );
  }

  async #mark(runtime: Runtime, runStamp: RunStamp, message: string, call: Call): Promise<void> {
    const { timeline } = this.apps;
    await runtime.flush(call);
    const [start = ''] = this.vault.redact(message).slice(0, COMPARED_CHARS).split('\n');
    const logged = timeline
      .list('log', { app: runStamp.app })
      .findLast(
        (log) =>
          log.epoch === runStamp.epoch && log.level === 'error' && this.vault.redact(log.message).includes(start),
      );
    // An app may have silenced its console.
    timeline.update('log', logged?.id ?? runtime.log({ ...runStamp, level: 'error', message }), { fatal: true });
  }
}
