import type { Entry } from '../../../../shared/timeline/entry.ts';
import type { App } from '../../../apps/app.ts';
import type { Apps } from '../../../apps/apps.ts';
import { Call } from '../../../base/call.ts';
import { isToolError } from '../../../base/expected-errors.ts';
import { ignoring } from '../../../base/faults.ts';
import { cut } from '../../../base/text.ts';
import { need } from '../../../devices/device.ts';
import type { Runtime } from '../../../runtimes/runtime.ts';
import { logText } from '../../../timeline/log-lines.ts';
import type { Vault } from '../../../vault/vault.ts';
import { parseLogcat } from './logcat.ts';
import { isFatal, type NativeEvent } from './native-event.ts';
import { parseOsLog } from './os-log.ts';

const MAX_REPORT_CHARS = 100_000;
const MAX_HEADLINE_CHARS = 2000;
const POST_MORTEM_TIMEOUT_MS = 8000;
/** Android may hold a crashed process behind its dialog before the connection drops. */
const POST_MORTEM_SPAN_MS = 60_000;
/** Each reading converts the device's clock anew, so one line's time can differ a little between two. */
const CLOCK_JITTER_MS = 1000;

const appIdOf = ({ runtime }: App) =>
  runtime?.identity.kind === 'react-native' ? runtime.identity.appName : undefined;

/** A Dart VM knows its process but not its package, and only logcat is read whole. */
const pidOf = ({ runtime, device }: App) => (device?.platform === 'android' ? runtime?.pid : undefined);

/** Whether the app's lines can be told from those of other apps. */
export const isIdentified = (app: App): boolean => (appIdOf(app) ?? pidOf(app)) !== undefined;

/** The device's own log about each app. It is read when somebody asks, and when an app goes away. */
export class NativeLogs implements Disposable {
  readonly #stopped = new AbortController();
  /** Processes that an app has had, whose lines stay its own after they end. */
  readonly #pids = new WeakMap<App, Set<number>>();
  readonly #postMortems = new WeakMap<Runtime, Promise<Entry<'log'> | undefined>>();

  constructor(
    private readonly apps: Apps,
    private readonly vault: Vault,
  ) {
    apps.runtimes.on('added', (runtime) => this.#watch(runtime));
    apps.addReceiptSection(async ({ app, sinceMs, call }) => {
      const crash =
        app.runtime && !app.isLive ? await call.race(Promise.resolve(this.#postMortems.get(app.runtime))) : undefined;
      // The receipt lists the entry itself among the logs.
      return crash && crash.time > sinceMs - CLOCK_JITTER_MS
        ? [`the app crashed; get_log_details {id: "${crash.id}"} has the report`]
        : [];
    });
  }

  async read(app: App, sinceMs: number, call: Call): Promise<NativeEvent[]> {
    const device = await app.needDevice(call);
    const appId = appIdOf(app);
    const { text, pids: current } = await need(device, 'nativeLog').read({ sinceMs, appId }, call);
    const pids = new Set([...(this.#pids.get(app) ?? []), ...current, ...[pidOf(app) ?? []].flat()]);
    this.#pids.set(app, pids);
    return (device.platform === 'ios' ? parseOsLog : parseLogcat)(text, { appId, pids }).filter(
      ({ time }) => time >= sinceMs,
    );
  }

  /** The run of the app that was going on at `time`. */
  epochAt(app: App, time: number): number {
    return this.apps.timeline.list('connection', { app: app.id }).findLast((entry) => entry.time <= time)?.epoch || 1;
  }

  /** Puts events on the timeline, once each. Only what is shown goes there, so a noisy device cannot push out the console. */
  keep(app: App, events: NativeEvent[]): Entry<'log'>[] {
    const { timeline } = this.apps;
    const known = new Set(timeline.list('log', { app: app.id }).filter(({ native }) => native));
    return events.map(({ time, kind, level, tag, headline, lines }) => {
      const message = cut(this.vault.redact(headline), MAX_HEADLINE_CHARS);
      const same = [...known].find(
        (entry) =>
          entry.message === message && entry.native?.tag === tag && Math.abs(entry.time - time) < CLOCK_JITTER_MS,
      );
      if (same) known.delete(same);
      const details = lines.length > 1 ? cut(this.vault.redact(lines.join('\n')), MAX_REPORT_CHARS) : undefined;
      return (
        same ??
        timeline.add('log', {
          app: app.id,
          epoch: this.epochAt(app, time),
          time,
          level: level === 'fatal' ? 'error' : level,
          message,
          count: 1,
          native: { kind, level, tag },
          details,
        })
      );
    });
  }

  [Symbol.dispose](): void {
    this.#stopped.abort();
  }

  #watch(runtime: Runtime): void {
    let connectedAt: number | undefined;
    runtime.on('changed', () => {
      if (runtime.state === 'connected') connectedAt ??= Date.now();
      if (runtime.state !== 'disconnected' || connectedAt === undefined) return;
      const sinceMs = Math.max(connectedAt - CLOCK_JITTER_MS, Date.now() - POST_MORTEM_SPAN_MS);
      connectedAt = undefined;
      // A device that went with its app has no log to give.
      this.#postMortems.set(
        runtime,
        this.#findCrash(runtime, sinceMs).catch(ignoring(isToolError, () => this.#stopped.signal.aborted)),
      );
    });
  }

  async #findCrash(runtime: Runtime, sinceMs: number): Promise<Entry<'log'> | undefined> {
    const app = this.apps.of(runtime);
    if (!app.device?.nativeLog || !isIdentified(app)) return undefined;
    using call = new Call(POST_MORTEM_TIMEOUT_MS, this.#stopped.signal);
    const [crash] = this.keep(app, (await this.read(app, sinceMs, call)).filter(isFatal).slice(-1));
    if (crash && runtime.state === 'disconnected')
      runtime.setState('disconnected', `${logText(crash, this.vault, 200)} (${crash.id})`);
    return crash;
  }
}
