import { randomUUID } from 'node:crypto';
import { EventEmitter } from 'node:events';
import { HEARTBEAT_MS, type Greeting } from '../../../shared/probe/lifecycle.ts';
import { PROBE_BINDING } from '../../../shared/probe/wire.ts';
import { Call } from '../../base/call.ts';
import { isTransient, ToolError } from '../../base/errors.ts';
import { ignoring, recordFault } from '../../base/faults.ts';
import { unlessBetweenContexts, type Cdp, type CdpEvent } from './cdp.ts';
import { interruptSafely, liveMethod } from './interrupts.ts';
import { JsThread } from './js-thread.ts';
import { appReloaded, Probe } from './probe.ts';
import { parseReport, type Report } from './reports.ts';

interface SessionEvents {
  /** Commands that interrupt the app are safe while this is emitted. */
  setUp: [];
  /** A new context has appeared, and the probe is on its way into it. */
  context: [probe: Probe];
  /** The probe has answered. `wasRunning` when its context is older than this session. */
  greeted: [probe: Probe, greeting: Greeting, wasRunning: boolean];
  contextEnded: [];
  report: [report: Report];
  /** The app has answered a check. */
  checked: [state: { hasDevTools: boolean }];
  /** The other end is no longer the session that was set up, so a new one is needed. */
  stale: [];
  failed: [error: unknown];
}

const replaced = () =>
  new ToolError('app_gone', "The app's connection to Metro was replaced. Appglass is attaching again.", {
    hint: 'Try again in a moment.',
  });

/** One debugger session: it keeps a probe in the app's current context, and checks that both are still what it set up. */
export class Session extends EventEmitter<SessionEvents> {
  readonly thread: JsThread;
  probe?: Probe;
  #contextId?: number;
  /** The probe in a context that was there first. Until events are on, that context can be replaced unnoticed. */
  #unconfirmed?: Probe;
  #isOpen = false;
  #isEnded = false;
  readonly #heartbeat = setInterval(() => this.#beat(), HEARTBEAT_MS).unref();

  constructor(readonly cdp: Cdp) {
    super();
    this.thread = new JsThread(cdp).on('lost', () => this.#goStale());
    cdp.on('event', this.#onEvent);
  }

  /** It has no deadline: a busy or paused app is waited for, because closing a session does it harm. */
  async open(): Promise<void> {
    await this.cdp.send('Runtime.addBinding', { name: PROBE_BINDING });
    const early = (this.#unconfirmed = this.#newProbe());
    const greeting = await early.install().catch(unlessBetweenContexts);
    if (!greeting) this.#unconfirmed = undefined;
    const enable = () => {
      this.emit('setUp');
      return this.cdp.send('Runtime.enable');
    };
    await interruptSafely(this.#unconfirmed, enable, () => this.#contextId);
    const isConfirmed = greeting && (await early.callWhenFree('greet', []).catch(unlessBetweenContexts));
    if (this.#isEnded) return;
    this.#unconfirmed = undefined;
    this.#isOpen = true;
    if (isConfirmed && !early.signal.aborted) this.emit('greeted', (this.probe = early), greeting, true);
    else if (this.#contextId !== undefined && !this.probe) this.#enterContext();
  }

  /** Runs `send`, which may use any command. Ordinary work needs none but `Runtime.evaluate`. */
  interrupt<T>(send: () => Promise<T>): Promise<T> {
    return interruptSafely(this.probe, send, () => this.#contextId);
  }

  async readStack(): Promise<string | undefined> {
    const request = { functionDeclaration: liveMethod('readStack'), executionContextId: this.#contextId };
    const { result } = await this.cdp.send('Runtime.callFunctionOn', request);
    return typeof result.value === 'string' ? result.value : undefined;
  }

  /** Resolves when the app has answered a call and its reports have been seen to arrive. */
  async check(probe: Probe, call: Call): Promise<void> {
    const topic = randomUUID();
    let isEchoed = false;
    const onEcho = () => (isEchoed = true);
    probe.reports.on(topic, onEcho);
    try {
      const state = await probe.call('echo', [topic], call);
      // React Native sends a report by a longer road than an answer, but not longer than another round trip.
      for (let trips = 0; trips < 2; trips++) if (!isEchoed) await call.race(this.thread.evaluate('0'));
      if (isEchoed) return void this.emit('checked', state);
    } finally {
      probe.reports.off(topic, onEcho);
    }
    this.#goStale();
    throw replaced();
  }

  /** Fails whatever waits for the app. Then takes out of it all that we put in, which waits for a busy app. */
  async leave(reason: ToolError, tearDown: () => void): Promise<void> {
    const greeting = (this.probe ?? this.#unconfirmed)?.greeting;
    this.end(reason);
    const last = (this.#unconfirmed = Object.assign(new Probe(this.thread), { greeting }));
    const disable = () => {
      tearDown();
      return this.cdp.send('Runtime.disable');
    };
    this.cdp.on('event', this.#onReport);
    try {
      // The thread is not given back, so that closing the socket, which interrupts too, falls in the same hold.
      await Promise.all([last.callWhenFree('leave', []).catch(unlessBetweenContexts), interruptSafely(last, disable)]);
    } finally {
      this.cdp.off('event', this.#onReport);
    }
  }

  end(reason: ToolError): void {
    this.#isEnded = true;
    clearInterval(this.#heartbeat);
    this.cdp.off('event', this.#onEvent);
    this.removeAllListeners();
    this.#endContext(reason);
  }

  #onEvent = (...event: CdpEvent): void => {
    this.#onReport(...event);
    const [method, params] = event;
    if (method === 'Runtime.executionContextCreated') {
      const { id, auxData } = params.context;
      // A page has further contexts, for its frames and extensions.
      if (this.#contextId !== undefined || auxData?.isDefault === false) return;
      this.#contextId = id;
      if (!this.probe && !this.#unconfirmed) this.#enterContext();
    }
    const isDestroyed = method === 'Runtime.executionContextDestroyed' && params.executionContextId === this.#contextId;
    if (isDestroyed || method === 'Runtime.executionContextsCleared') {
      this.#endContext(appReloaded());
      this.emit('contextEnded');
    }
  };

  #onReport = (...[method, params]: CdpEvent): void => {
    if (method !== 'Runtime.bindingCalled' || params.name !== PROBE_BINDING) return;
    const report = parseReport(params.payload);
    if (!report) return;
    try {
      this.emit('report', report);
      (this.probe ?? this.#unconfirmed)?.receive(report);
    } catch (error) {
      recordFault(error);
    }
  };

  #newProbe(): Probe {
    return new Probe(this.thread, { onMissing: () => this.#isOpen && this.#goStale(), onSlow: () => this.#beat() });
  }

  #enterContext(): void {
    const probe = (this.probe = this.#newProbe());
    probe.install().then(
      (greeting) => this.emit('greeted', probe, greeting, false),
      (error: unknown) => probe.signal.aborted || this.emit('failed', error),
    );
    this.emit('context', probe);
  }

  #endContext(reason: ToolError): void {
    this.#contextId = undefined;
    for (const probe of [this.probe, this.#unconfirmed]) probe?.end(reason);
    this.probe = this.#unconfirmed = undefined;
    this.thread.abandon(reason);
  }

  /**
   * When a device reconnects before Metro saw it go, Metro moves our socket to a blank session and says nothing.
   * Each beat also tells the probe that the engine is alive.
   */
  #beat(): void {
    const { probe } = this;
    void (async () => {
      using call = new Call(HEARTBEAT_MS);
      if (probe) return await this.check(probe, call);
      await this.thread.evaluate('0');
      // A context has answered that no event announced.
      if (this.#isOpen && !this.probe) this.#goStale();
    })().catch(ignoring(isTransient));
  }

  #goStale(): void {
    this.emit('stale');
  }
}
