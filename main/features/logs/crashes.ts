import { FATAL_TOPIC, type StartUpError } from '../../../shared/probe/logbox.ts';
import type { Entry, RunStamp } from '../../../shared/timeline/entry.ts';
import type { App } from '../../apps/app.ts';
import type { Apps } from '../../apps/apps.ts';
import { Call } from '../../base/call.ts';
import { isTransient, ToolError } from '../../base/errors.ts';
import { ignoring } from '../../base/faults.ts';
import type { Runtime } from '../../runtimes/runtime.ts';
import { logText } from '../../timeline/log-lines.ts';
import type { Vault } from '../../vault/vault.ts';

const MARK_TIMEOUT_MS = 10_000;
const RECEIPT_WAIT_MS = 2000;
const MAX_ERRORS = 5;
/** Enough to tell errors apart, and less than the console keeps of one. */
const COMPARED_CHARS = 100;

export const errorLines = (errors: Entry<'log'>[], vault: Vault): string[] =>
  errors.slice(0, MAX_ERRORS).map((log) => `${logText(log, vault, 200)} (${log.id})`);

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
        probe.reports.on(FATAL_TOPIC, (message) => this.#follow(runtime, () => [{ message }]));
        if (isNewRun) this.#lookBack(runtime);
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

  /** The first fatal error of the code that the app runs now. A Fast Refresh may have mended earlier ones. */
  standing({ id, runtime }: App): Entry<'log'> | undefined {
    const { timeline } = this.apps;
    const refreshed = timeline.list('build', { app: id }).findLast(({ status }) => status === 'Fast Refresh');
    return timeline
      .list('log', { app: id, after: refreshed?.seq })
      .find(({ fatal, epoch }) => fatal && epoch === runtime?.epoch);
  }

  /** For an app that has just started: fails if it crashed as it did. The message begins with what was `done`. */
  async needNone(app: App, done: string, call: Call): Promise<void> {
    const { runtime } = app;
    if (runtime?.state !== 'connected') return;
    this.#lookBack(runtime);
    await runtime.flush(call);
    await call.race(this.flush(app));
    const crash = this.standing(app);
    if (!crash) return;
    const errors = this.apps.timeline
      .list('log', { app: app.id, after: crash.seq - 1 })
      .filter(({ level }) => level === 'error');
    throw new ToolError(
      'app_crashed',
      [`${done}, but ${fatalText(crash)}`, ...errorLines(errors, this.vault)].join('\n'),
      {
        hint: 'get_log_details has the stack. Fix it, then reload_app.',
      },
    );
  }

  /** The probe may have come after the app's first lines. */
  #lookBack(runtime: Runtime): void {
    const js = runtime.capabilities.debugger;
    const probe = runtime.identity.kind === 'react-native' ? js?.probe : undefined;
    if (!probe) return;
    this.#follow(runtime, async (call) => {
      await runtime.connected(call);
      return probe.call('startUpErrors', [], call);
    });
  }

  #follow(runtime: Runtime, read: (call: Call) => StartUpError[] | Promise<StartUpError[]>): void {
    const { runStamp } = runtime;
    const mark = async () => {
      using call = new Call(MARK_TIMEOUT_MS);
      const errors = await read(call);
      for (const error of errors) await this.#mark(runtime, runStamp, error, call);
    };
    // An app that goes away meanwhile has nothing more to say.
    this.#marking.set(
      runtime,
      Promise.all([this.#marking.get(runtime), mark().catch(ignoring(isTransient))]).then(() => {}),
    );
  }

  async #mark(runtime: Runtime, runStamp: RunStamp, { message, needsLog }: StartUpError, call: Call): Promise<void> {
    const { timeline } = this.apps;
    await runtime.flush(call);
    const [start = ''] = this.vault.redact(message).slice(0, COMPARED_CHARS).split('\n');
    const logged = timeline
      .list('log', { app: runStamp.app })
      .findLast(
        (log) =>
          log.epoch === runStamp.epoch && log.level === 'error' && this.vault.redact(log.message).includes(start),
      );
    if (needsLog && !logged) return;
    // An app may have silenced its console.
    timeline.update('log', logged?.id ?? runtime.log({ ...runStamp, level: 'error', message }), { fatal: true });
  }
}
