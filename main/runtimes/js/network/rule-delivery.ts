import type { NetworkSettings } from '../../../../shared/probe/network.ts';
import { Call } from '../../../base/call.ts';
import { isTransient } from '../../../base/errors.ts';
import { ignoring } from '../../../base/faults.ts';
import type { Mocking, MockSettings } from '../../network.ts';
import type { JsRuntime } from '../js-runtime.ts';
import type { Probe } from '../probe.ts';
import { devPortsOf } from './dev-ports.ts';
import { StartScript } from './start-script.ts';

const REFRESH_TIMEOUT_MS = 120_000;

/** Changes whenever the app needs the settings again. A rule's hits matter only when they are limited. */
const keyOf = ({ rules, condition, devPorts }: NetworkSettings): string =>
  JSON.stringify([rules.map(({ key, spec, hits }) => [key, spec.times && hits]), condition, devPorts]);

/** Keeps a JavaScript app supplied with its mock rules, across its sessions and runs. */
export class RuleDelivery implements Mocking {
  readonly #startScript: StartScript;
  #read = (): MockSettings => ({ rules: [] });
  #deliveredKey?: string;

  constructor(private readonly runtime: JsRuntime) {
    this.#startScript = new StartScript(runtime, () => {
      const settings = this.#settings();
      return { key: keyOf(settings), settings };
    });
  }

  /** Whether any rule or network condition is in force. */
  get altersTraffic(): boolean {
    const { rules, condition } = this.#read();
    return rules.length > 0 || condition !== undefined;
  }

  follow(read: () => MockSettings): void {
    this.#read = read;
    this.runtime.hooks.on('setUp', (cdp) => this.#startScript.begin(cdp));
    this.runtime.hooks.on('leaving', () => this.#startScript.remove());
  }

  async deliver(call: Call): Promise<void> {
    const { probe, state } = this.runtime;
    const sending = probe && this.sendTo(probe, call);
    // A starting app takes the rules when its thread is free, which the caller need not wait for.
    if (state !== 'connected') sending?.catch(ignoring(isTransient));
    await call.race(Promise.all([state === 'connected' && sending, this.#startScript.update()]));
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

  async #deliverUnasked(): Promise<void> {
    using call = new Call(REFRESH_TIMEOUT_MS);
    await this.deliver(call).catch(ignoring(isTransient));
  }
}
