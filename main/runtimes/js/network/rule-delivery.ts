import type { NetworkSettings } from '../../../../shared/probe/network.ts';
import { Call } from '../../../base/call.ts';
import { isTransient } from '../../../base/errors.ts';
import { ignoring } from '../../../base/faults.ts';
import type { Mocking, MockSettings, RequestSink } from '../../network.ts';
import type { JsRuntime } from '../js-runtime.ts';
import { escapeForHermes } from '../js-thread.ts';
import { callExpression, readProbeSource, type Probe } from '../probe.ts';
import { BrowserGuard } from './browser-guard.ts';
import { devPortsOf } from './dev-ports.ts';
import { StartScript } from './start-script.ts';

const REFRESH_TIMEOUT_MS = 120_000;
const BREAKPOINT_WAIT_MS = 10_000;

/** Changes whenever the app needs the settings again. A rule's hits matter only when they are limited. */
const keyOf = ({ rules, ...rest }: NetworkSettings): string =>
  JSON.stringify([rules.map(({ key, spec, hits }) => [key, spec.times && hits]), rest]);

/** Keeps a JavaScript app supplied with its mock rules, across its sessions and runs. */
export class RuleDelivery implements Mocking {
  readonly #startScript: StartScript;
  #browserGuard?: BrowserGuard;
  #hasStartScript = true;
  /** A run that is to have the probe from its first line even if there are no rules. */
  #watchedEpoch = 0;
  #read = (): MockSettings => ({ rules: [] });
  #deliveredKey?: string;

  constructor(private readonly runtime: JsRuntime) {
    const readScript = () => this.#script();
    this.#startScript = new StartScript(runtime, () => keyOf(this.#settings()), readScript);
    // Before React Native 0.87 there are no start scripts, and a pause in the bundle's first statement stands in for one.
    runtime.domain.use({
      isActive: () => !this.#hasStartScript && (this.altersTraffic || runtime.epoch < this.#watchedEpoch),
      startScript: () => (this.#hasStartScript ? undefined : readScript()),
    });
  }

  /** Whether any rule or network condition is in force. */
  get altersTraffic(): boolean {
    const { rules, condition, blocksWrites } = this.#read();
    return rules.length > 0 || condition !== undefined || blocksWrites === true;
  }

  follow(read: () => MockSettings): void {
    this.#read = read;
    this.runtime.hooks.on('setUp', (cdp) => this.#startScript.begin(cdp));
    this.runtime.hooks.on('probe', () => void this.#prepareNextRun());
    this.runtime.hooks.on('leaving', () => this.#startScript.remove());
  }

  /** For a page, whose browser can stop what the probe does not see. */
  guardBrowser(currentRun: () => RequestSink): void {
    this.#browserGuard = new BrowserGuard(this.runtime, () => this.#read(), currentRun);
  }

  async deliver(call: Call): Promise<void> {
    const { probe, state } = this.runtime;
    const sending = probe && this.sendTo(probe, call);
    // A starting app takes the rules when its thread is free, which the caller need not wait for.
    if (state !== 'connected') sending?.catch(ignoring(isTransient));
    const preparing = this.#prepareNextRun();
    await call.race<unknown>(state === 'connected' ? Promise.all([sending, preparing]) : this.#updateAtOnce());
  }

  async prepareReload(call: Call): Promise<boolean> {
    if (this.runtime.losesSessionOnReload) return false;
    this.#watchedEpoch = this.runtime.epoch + 1;
    // A frozen app can still be reloaded, but could not answer about its breakpoint.
    if (this.runtime.domain.stopsAtStart || (await call.race(this.#updateAtOnce()))) return true;
    await call.until(this.runtime, 'changed', () => this.runtime.state !== 'connecting', BREAKPOINT_WAIT_MS);
    await call.within(BREAKPOINT_WAIT_MS, this.#prepareNextRun());
    return this.runtime.domain.stopsAtStart;
  }

  refresh(): void {
    if (this.runtime.cdp && this.#deliveredKey !== keyOf(this.#settings())) void this.#deliverUnasked();
  }

  readNetInfo(call: Call): Promise<{ isConnected: boolean | null } | null> {
    return this.runtime.ask('readNetInfo', [], call);
  }

  /** Rules that fail to arrive are sent again at the next `refresh`. */
  async sendTo(probe: Probe, call: Call, answerTimeoutMs?: number): Promise<void> {
    const settings = this.#settings();
    const key = (this.#deliveredKey = keyOf(settings));
    try {
      await probe.call('setNetwork', [settings], call, answerTimeoutMs);
    } catch (error) {
      if (this.#deliveredKey === key && probe === this.runtime.probe) this.#deliveredKey = undefined;
      throw error;
    }
  }

  #settings(): NetworkSettings {
    return { ...this.#read(), devPorts: devPortsOf(this.runtime) };
  }

  /** The code that gives a run its rules before its first line. */
  #script(): string {
    // A page loads the probe by itself, and not into its frames.
    const probe = this.runtime.identity.kind === 'web' ? '' : readProbeSource();
    return escapeForHermes(probe + callExpression('preload', 'setNetwork', [this.#settings()]));
  }

  /** Does what needs no answer from the app's thread. Resolves with whether there is a start script. */
  async #updateAtOnce(): Promise<boolean> {
    return (await Promise.all([this.#startScript.update(), this.#browserGuard?.update()]))[0];
  }

  async #prepareNextRun(): Promise<void> {
    this.#hasStartScript = (await this.#updateAtOnce()) || this.runtime.identity.kind === 'web';
    await this.runtime.domain.update();
  }

  async #deliverUnasked(): Promise<void> {
    using call = new Call(REFRESH_TIMEOUT_MS);
    await this.deliver(call).catch(ignoring(isTransient));
  }
}
