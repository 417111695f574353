import { isDevTraffic, matches } from '../../../shared/network/match.ts';
import { isActive } from '../../../shared/network/mock.ts';
import { LAPSED_TOPIC } from '../../../shared/probe/lifecycle.ts';
import {
  NETWORK_TOPIC,
  type CaptureState,
  type NetworkReport,
  type NetworkSettings,
  type RequestNews,
} from '../../../shared/probe/network.ts';
import { Call } from '../../base/call.ts';
import type { Cdp } from '../../runtimes/js/cdp.ts';
import { START_TIMEOUT_MS, type JsRuntime } from '../../runtimes/js/js-runtime.ts';
import type { Probe } from '../../runtimes/js/probe.ts';
import type { App } from '../../apps/app.ts';
import { CdpNetwork } from './cdp-network.ts';
import type { Mocks } from './mocks.ts';
import type { RequestRecord, Stores } from './record.ts';
import { Recorder, type Source } from './recorder.ts';
import { importSdkLogs } from './sdk-logs.ts';
import { StartScript } from './start-script.ts';

const TIMEOUT_MS = 120_000;

/** How complete the current run's record is, and what its mocks missed. */
export interface Coverage extends CaptureState {
  /** The debugger's Network domain saw the run from its start. */
  isWitnessed: boolean;
  /** Where the timeline stood when capture began. */
  sinceSeq: number;
  hasSdk?: boolean;
  hadGap?: boolean;
  /** Rules were waiting for this run, and reached it after it began. */
  lateMocks: boolean;
  /** The requests that a rule should have changed. */
  missed: string[];
}

/** One JavaScript runtime's part in capture and mocking, across its sessions and runs. */
export class NetworkLink {
  coverage?: Coverage;
  #run?: { epoch: number; recorder: Recorder };
  #cdpNetwork?: CdpNetwork;
  #watched?: Probe;
  #watching?: Promise<void>;
  readonly #startScript: StartScript;
  #delivered?: string;
  #sdkIsPending = false;

  constructor(
    private readonly app: App,
    private readonly runtime: JsRuntime,
    private readonly stores: Stores,
    private readonly mocks: Mocks,
  ) {
    this.#startScript = new StartScript(runtime, () => ({ key: this.#fingerprint(), settings: this.#settings() }));
    runtime.hooks.on('session', (cdp) => this.#onSession(cdp));
    runtime.hooks.on('setUp', (cdp) => this.#startScript.begin(cdp));
    // Waiting for the probe's answer would lose the race with the bundle, so the rules follow right behind it.
    runtime.hooks.on('context', (probe) => this.#watch(probe, this.#cdpNetwork?.isEnabled === true));
    runtime.hooks.on('leaving', () => {
      this.#cdpNetwork?.disable();
      this.#startScript.remove();
    });
    runtime.hooks.on('probe', (probe, isNewRun) => {
      this.#watch(probe, false);
      if (!isNewRun) void this.#watching?.then(() => this.#afterGap());
    });
    runtime.on(
      'changed',
      () => runtime.state === 'disconnected' && this.#run?.recorder.abandon('the app disconnected before it ended'),
    );
  }

  /** Resolves when the app has the current rules, and will have them at its next start where the runtime allows. */
  async deliver(call: Call): Promise<void> {
    const { probe, state } = this.runtime;
    const settings = this.#settings();
    this.#delivered = this.#fingerprint();
    const sending = probe?.call('setNetwork', [settings], call);
    // A starting app takes them when its thread is free.
    if (state !== 'connected') sending?.catch(() => {});
    await call.race(Promise.all([state === 'connected' && sending, this.#startScript.update()]));
  }

  /** Delivers what has changed without a call: a pairing, or a rule's remaining hits. */
  refresh(): void {
    if (this.runtime.cdp && this.#delivered !== this.#fingerprint()) void this.#quietly((call) => this.deliver(call));
  }

  async flush(): Promise<void> {
    await this.#watching;
    const { probe } = this.runtime;
    if (this.#sdkIsPending && probe) await this.#quietly((call) => this.#readSdk(probe, call));
    await this.#cdpNetwork?.flush();
    this.#run?.recorder.flush();
  }

  get #recorder(): Recorder {
    const { epoch, origin } = this.runtime;
    if (this.#run?.epoch !== epoch) {
      this.#run?.recorder.abandon('the app restarted before it ended');
      this.#run = { epoch, recorder: new Recorder(this.stores, origin) };
    }
    return this.#run.recorder;
  }

  get #devPorts(): string[] {
    const { identity, facts } = this.runtime;
    const urls = identity.kind === 'web' ? [] : [identity.origin, facts.bundleUrl];
    return [...new Set(urls.flatMap((url) => /:(\d+)(\/|$)/.exec(url ?? '')?.[1] ?? []))];
  }

  #settings(): NetworkSettings {
    return {
      rules: this.mocks.armed(this.app),
      condition: this.mocks.of(this.app).condition,
      devPorts: this.#devPorts,
    };
  }

  #fingerprint(): string {
    const { rules, condition, devPorts } = this.#settings();
    return JSON.stringify([rules.map(({ key, spec, hits }) => [key, spec.times && hits]), condition, devPorts]);
  }

  /** The app may go away at any time, and the next run starts all this afresh. */
  async #quietly(work: (call: Call) => Promise<unknown>, timeoutMs = TIMEOUT_MS): Promise<void> {
    using call = new Call(timeoutMs);
    await work(call).catch(() => {});
  }

  #onSession(cdp: Cdp): void {
    // Events that come before the first run is known have no epoch to belong to.
    const early: [Source, string, RequestNews][] = [];
    const release = () => early.splice(0).forEach((news) => this.#tell(...news));
    let isKnown = false;
    this.runtime.hooks.once('probe', () => {
      isKnown = true;
      release();
    });
    this.#cdpNetwork = new CdpNetwork(cdp, this.runtime.identity.kind === 'web', {
      isHidden: (url) => isDevTraffic(url, this.#devPorts),
      tell: (...news) => (isKnown ? this.#tell(...news) : void early.push(news)),
      wantsBody: (source, id) => !isKnown || this.#recorder.wantsBody(source, id),
    });
  }

  #tell(source: Source, id: string, news: RequestNews): void {
    const { identity } = this.runtime;
    // Expo sends each device's events to every debugger on the server.
    const mergeOnly =
      source === 'expo' &&
      this.app.apps.runtimes
        .list()
        .some(
          (other) => other !== this.runtime && other.state === 'connected' && other.identity.origin === identity.origin,
        );
    const recorder = this.#recorder;
    const record = recorder.tell(source, id, news, { mergeOnly });
    if (record && source !== 'sdk' && source !== 'probe')
      void this.#quietly(() => this.#announceMiss(record, recorder));
  }

  async #announceMiss(record: RequestRecord, recorder: Recorder): Promise<void> {
    const { rules, condition } = this.mocks.of(this.app);
    const { entry } = record;
    const missed = entry && (rules.find((rule) => isActive(rule) && matches(rule.spec, entry))?.id ?? condition?.mode);
    await this.#watching;
    if (!missed || recorder.isSeenByProbe(record)) return;
    record.update({ mockNote: `${missed} missed it: it was sent natively, or before the app had the rules` });
    this.coverage?.missed.push(record.id);
    this.app.apps.noticesChanged();
  }

  #watch(probe: Probe, isWitnessed: boolean): void {
    if (this.#watched === probe) return;
    this.#watched = probe;
    const recorder = this.#recorder;
    const sinceSeq = this.stores.timeline.seq;
    const hadMocks = this.mocks.banner(this.app) !== undefined;
    probe.reports.on(NETWORK_TOPIC, ({ id, ...news }: NetworkReport) => {
      if (news.url && !news.sentBy && isDevTraffic(news.url, this.#devPorts)) return;
      recorder.tell('probe', String(id), news);
      if (news.mockedBy) this.mocks.countHit(this.app, news.mockedBy);
    });
    this.#watching = this.#quietly(async (call) => {
      this.#delivered = this.#fingerprint();
      const [, state] = await Promise.all([
        probe.call('setNetwork', [this.#settings()], call, START_TIMEOUT_MS),
        probe.call('watchNetwork', [], call, START_TIMEOUT_MS),
      ]);
      this.coverage = { ...state, sinceSeq, isWitnessed, missed: [], lateMocks: hadMocks && !state.mockedFromStart };
      if (hadMocks) this.app.apps.noticesChanged();
      if (!state.capturedFromStart) await this.#readSdk(probe, call);
    }, START_TIMEOUT_MS);
    probe.reports.on(LAPSED_TOPIC, () => this.#afterGap());
  }

  #afterGap(): void {
    if (!this.coverage) return;
    Object.assign(this.coverage, { hadGap: true, lateMocks: false });
    this.#recorder.abandon('it ended while Appglass was disconnected', this.coverage.open.map(String));
  }

  async #readSdk(probe: Probe, call: Call): Promise<void> {
    const buffers = await probe.call('readSdkBuffers', [], call);
    if (!buffers || !this.coverage) return;
    for (const { id, ...news } of buffers.requests)
      if (!isDevTraffic(news.url ?? '', this.#devPorts)) this.#tell('sdk', id, news);
    this.#sdkIsPending = buffers.requests.some(({ state }) => state === 'pending');
    if (!this.coverage.hasSdk) await importSdkLogs(this.runtime, this.stores.timeline, buffers.logs, call);
    this.coverage.hasSdk = true;
  }
}
