import { matches } from '../../../shared/network/match.ts';
import { isActive } from '../../../shared/network/mock.ts';
import type { RequestNews } from '../../../shared/probe/network.ts';
import type { App } from '../../apps/app.ts';
import { recordFault } from '../../base/faults.ts';
import type { Coverage, RequestSink, Source } from '../../runtimes/network.ts';
import type { Runtime } from '../../runtimes/runtime.ts';
import type { Mocks } from './mocks.ts';
import type { RequestRecord, Stores } from './record.ts';
import { Recorder } from './recorder.ts';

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
    const created = this.#recorder.tell(source, id, news, { mergeOnly });
    if (news.mockedBy) this.mocks.countHit(this.app, news.mockedBy);
    if (created && (source === 'cdp' || source === 'expo')) this.#noteIfMissed(created).catch(recordFault);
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
  async #noteIfMissed(record: RequestRecord): Promise<void> {
    const { rules, condition } = this.mocks.of(this.app);
    const { entry } = record;
    const missed = entry && (rules.find((rule) => isActive(rule) && matches(rule.spec, entry))?.id ?? condition?.mode);
    if (!missed) return;
    await this.runtime.capabilities.network?.started;
    if (this.#recorder.isSeenByProbe(record)) return;
    record.update({ mockNote: `${missed} missed it: it was sent natively, or before the app had the rules` });
    this.missed.push(record.id);
    this.app.apps.noticesChanged();
  }
}
