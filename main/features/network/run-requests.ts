import { operationsOf } from '../../../shared/network/graphql.ts';
import { matches } from '../../../shared/network/match.ts';
import { isActive, mocksOf } from '../../../shared/network/mock.ts';
import { isWrite } from '../../../shared/network/writes.ts';
import type { RequestNews } from '../../../shared/probe/network.ts';
import type { App } from '../../apps/app.ts';
import { Call } from '../../base/call.ts';
import { isTransient } from '../../base/errors.ts';
import { ignoring } from '../../base/faults.ts';
import type { Coverage, RequestSink, Source } from '../../runtimes/network.ts';
import type { Runtime } from '../../runtimes/runtime.ts';
import { SWEEP, type Miss } from './misses.ts';
import type { Mocks } from './mocks.ts';
import type { RequestRecord, Stores } from './record.ts';
import { Recorder } from './recorder.ts';

const REPORT_WAIT_MS = 5000;

/** The requests of one run of an app: it records them, counts the mocks' hits, and notes those that a mock missed. */
export class RunRequests implements RequestSink {
  readonly epoch: number;
  /** The requests that a rule should have changed. */
  readonly missed: string[] = [];
  /** Undefined until the runtime has said. */
  coverage?: Coverage;
  /** Where the timeline stood when capture last began. */
  sinceSeq = 0;
  readonly #recorder: Recorder;

  constructor(
    private readonly app: App,
    private readonly runtime: Runtime,
    private readonly stores: Stores,
    private readonly mocks: Mocks,
  ) {
    this.epoch = runtime.epoch;
    this.#recorder = new Recorder(stores, runtime.runStamp);
  }

  tell(source: Source, id: string, news: RequestNews): void {
    // Expo sends each device's events to every debugger on the server.
    const mergeOnly = source === 'expo' && this.#sharesDevServer();
    const isFirstFromProbe = source === 'probe' && news.startedAt !== undefined;
    const created = this.#recorder.tell(source, id, isFirstFromProbe ? { ...news, isMockable: true } : news, {
      mergeOnly,
    });
    for (const mock of mocksOf(news)) this.mocks.countHit(this.app, mock);
    if (created && (source === 'cdp' || source === 'expo')) this.mocks.misses.follow(this.#checkIfMissed(created));
  }

  wantsBody(source: Source, id: string): boolean {
    return this.#recorder.wantsBody(source, id);
  }

  abandon(error: string, stillOpen?: string[]): void {
    this.#recorder.abandon(error, stillOpen);
  }

  beginCapture(): void {
    this.sinceSeq = this.stores.timeline.seq;
  }

  setCoverage(change: Coverage): void {
    this.coverage = { ...this.coverage, ...change };
    if ('mayHaveMissedMocks' in change && this.mocks.notice(this.app)) this.app.apps.noticesChanged();
    if (change.mayHaveMissedMocks)
      this.mocks.misses.emit('missed', {
        app: this.app,
        by: this.mocks.inForce(this.app),
        text: `${this.app.label} started again, and ran before it had the rules`,
      });
  }

  flush(): void {
    this.#recorder.flush();
  }

  #sharesDevServer(): boolean {
    const { runtime } = this;
    return this.app.apps.runtimes
      .list()
      .some(
        (other) =>
          other !== runtime && other.state === 'connected' && other.identity.origin === runtime.identity.origin,
      );
  }

  /** Mocks work in the probe, so a request that only the debugger saw went out unchanged. */
  async #checkIfMissed(record: RequestRecord): Promise<Miss | undefined> {
    const { app, runtime } = this;
    const { rules, condition, blocksWrites } = this.mocks.of(app);
    const { entry } = record;
    if (!entry) return undefined;
    // A browser stops these by itself.
    const stopped = runtime.identity.kind === 'web' ? this.mocks.guards(app) : [];
    const by = [
      rules.find((rule) => isActive(rule) && matches(rule.spec, entry))?.id ?? condition?.mode ?? [],
      blocksWrites && isWrite(entry.method, operationsOf(entry)) ? SWEEP : [],
    ]
      .flat()
      .filter((name) => !stopped.includes(name));
    if (!by.length) return undefined;
    await runtime.capabilities.network?.started;
    // The probe's report takes another road than the debugger's, and may still be on its way.
    using call = new Call(REPORT_WAIT_MS);
    if (!record.entry?.isMockable) await app.can('debugger')?.check(call).catch(ignoring(isTransient));
    if (record.entry?.isMockable) return undefined;
    const why = 'it was sent natively, or before the app had the rules';
    record.update({ mockNote: `${by[0]} missed it: ${why}` });
    this.missed.push(record.id);
    app.apps.noticesChanged();
    return { app, by, text: `${entry.method} ${entry.url.split('?')[0]} (${record.id}) went out: ${why}` };
  }
}
