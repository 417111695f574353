import { isDevTraffic } from '../../../../shared/network/match.ts';
import { LAPSED_TOPIC } from '../../../../shared/probe/lifecycle.ts';
import { NETWORK_TOPIC, type NetworkReport } from '../../../../shared/probe/network.ts';
import { Call } from '../../../base/call.ts';
import { isTransient } from '../../../base/errors.ts';
import { ignoring } from '../../../base/faults.ts';
import type { NetworkCapability, RequestSink, Sending } from '../../network.ts';
import type { Cdp } from '../cdp.ts';
import type { JsRuntime } from '../js-runtime.ts';
import type { Probe } from '../probe.ts';
import { CdpNetwork } from './cdp-network.ts';
import { devPortsOf } from './dev-ports.ts';
import { RuleDelivery } from './rule-delivery.ts';
import { importSdkRequests } from './sdk-requests.ts';

/** Capture waits for as long as the app takes to start, or stands at a breakpoint. */
const START_TIMEOUT_MS = 24 * 3600_000;
const SDK_TIMEOUT_MS = 120_000;

/** Capture through one probe. */
interface Watch {
  probe: Probe;
  run: RequestSink;
  /** The requests that were open when the probe began to report. Undefined until then. */
  open?: string[];
  isSdkPending?: boolean;
}

/** Captures a JavaScript app's requests through the probe and the debugger, across its sessions and runs. */
export class JsNetwork implements NetworkCapability {
  readonly mocking: RuleDelivery;
  readonly sending: Sending = {
    send: (request, sentBy, call) => this.runtime.ask('sendRequest', [request, sentBy], call),
    canStopAtRedirect: (call) => this.runtime.ask('canStopAtRedirect', [], call),
    findStoredToken: (call) => this.runtime.ask('findStoredToken', [], call),
  };
  started?: Promise<void>;
  #cdpNetwork?: CdpNetwork;
  #watch?: Watch;

  constructor(private readonly runtime: JsRuntime) {
    this.mocking = new RuleDelivery(runtime);
  }

  capture(currentRun: () => RequestSink): void {
    const { hooks } = this.runtime;
    hooks.on('session', (cdp) => this.#listenToDebugger(cdp, currentRun));
    // Waiting for the probe's answer would lose the race with the bundle, so the rules follow right behind it.
    hooks.on('context', (probe) => this.#listenToProbe(probe, currentRun(), this.#cdpNetwork?.isEnabled === true));
    hooks.on('probe', (probe, isNewRun) => {
      this.#listenToProbe(probe, currentRun(), false);
      if (!isNewRun) void this.started?.then(() => this.#afterGap());
    });
    if (this.runtime.identity.kind === 'web') this.mocking.guardBrowser(currentRun);
    hooks.on('leaving', () => this.#cdpNetwork?.disable());
  }

  async flush(): Promise<void> {
    await this.started;
    const watch = this.#watch;
    if (watch?.isSdkPending && watch.probe === this.runtime.probe) await this.#readSdk(watch);
    await this.#cdpNetwork?.flush();
  }

  #listenToDebugger(cdp: Cdp, currentRun: () => RequestSink): void {
    // Events that come before the first run is known have no epoch to belong to.
    const early: Parameters<RequestSink['tell']>[] = [];
    let isRunKnown = false;
    this.runtime.hooks.once('probe', () => {
      isRunKnown = true;
      for (const news of early.splice(0)) currentRun().tell(...news);
    });
    this.#cdpNetwork = new CdpNetwork(cdp, this.runtime.identity.kind === 'web', {
      isHidden: (url) => isDevTraffic(url, devPortsOf(this.runtime)),
      tell: (...news) => (isRunKnown ? currentRun().tell(...news) : void early.push(news)),
      wantsBody: (source, id) => !isRunKnown || currentRun().wantsBody(source, id),
    });
  }

  #listenToProbe(probe: Probe, run: RequestSink, debuggerSawStart: boolean): void {
    if (this.#watch?.probe === probe) return;
    const watch = (this.#watch = { probe, run });
    run.beginCapture();
    probe.reports.on(NETWORK_TOPIC, ({ id, ...news }: NetworkReport) => {
      const isHidden = news.url && !news.sentBy && isDevTraffic(news.url, devPortsOf(this.runtime));
      if (!isHidden) run.tell('probe', String(id), news);
    });
    probe.reports.on(LAPSED_TOPIC, () => this.#afterGap());
    this.started = this.#start(watch, debuggerSawStart).catch(ignoring(isTransient));
  }

  async #start(watch: Watch, debuggerSawStart: boolean): Promise<void> {
    using call = new Call(START_TIMEOUT_MS);
    const { probe, run } = watch;
    const hadMocks = this.mocking.altersTraffic;
    const [, { capturedFromStart, mockedFromStart, droppedReports, open }] = await Promise.all([
      this.mocking.sendTo(probe, call, START_TIMEOUT_MS),
      probe.call('watchNetwork', [], call, START_TIMEOUT_MS),
    ]);
    watch.open = open.map(String);
    run.setCoverage({
      isFromStart: capturedFromStart || debuggerSawStart,
      mayHaveMissedMocks: hadMocks && !mockedFromStart && !debuggerSawStart,
      droppedReports,
    });
    if (!capturedFromStart) await this.#readSdk(watch);
  }

  async #readSdk(watch: Watch): Promise<void> {
    using call = new Call(SDK_TIMEOUT_MS);
    const importing = importSdkRequests(watch.probe, watch.run, devPortsOf(this.runtime), call);
    watch.isSdkPending = (await importing.catch(ignoring(isTransient))) ?? watch.isSdkPending;
  }

  #afterGap(): void {
    if (!this.#watch?.open) return;
    const { run, open } = this.#watch;
    run.setCoverage({ hadGap: true, mayHaveMissedMocks: false });
    run.abandon('it ended while Appglass was disconnected', open);
  }
}
