import { EventEmitter } from 'node:events';
import type { ConnectionState } from '../../../shared/apps.ts';
import type { ProbeApi } from '../../../shared/probe/api.ts';
import type { AppFacts, Greeting } from '../../../shared/probe/lifecycle.ts';
import type { StackFrame } from '../../../shared/timeline/log.ts';
import { Call } from '../../base/call.ts';
import { isTransient, messageOf, ToolError } from '../../base/errors.ts';
import { ignoring } from '../../base/faults.ts';
import type { NewLog } from '../../timeline/logs.ts';
import type { Timeline } from '../../timeline/timeline.ts';
import type { Capabilities } from '../capabilities.ts';
import { Runtime, type Evaluated, type EvaluateOptions, type RuntimeIdentity } from '../runtime.ts';
import { capabilitiesOf } from './capabilities.ts';
import type { Cdp } from './cdp.ts';
import { ConsoleCapture } from './console-capture.ts';
import type { DebuggerCapability, Halt, JsHooks } from './debugger.ts';
import { DebuggerDomain } from './debugging/domain.ts';
import { Evaluator } from './evaluator.ts';
import { appReloaded, type Answer, type Arguments, type Probe } from './probe.ts';
import { Session } from './session.ts';
import type { Symbolicator } from './symbolicator.ts';
import { keepTimeFor } from './wake.ts';

/** A first bundle can take minutes to build, and a developer can stand at a breakpoint for hours. */
export const START_TIMEOUT_MS = 24 * 3600_000;
const BUNDLE_PATIENCE_MS = 120_000;
const SYMBOLICATE_TIMEOUT_MS = 15_000;
const FLUSH_TIMEOUT_MS = 3000;
const FIRST_RENDER_TIMEOUT_MS = 10_000;
const MAX_CONCURRENT_MAPPINGS = 20;
const EXPO_GO = /^host\.exp\.exponent$/i;

/** A JavaScript app behind a CDP session, with our probe in each of its contexts. */
export class JsRuntime extends Runtime implements DebuggerCapability {
  readonly hooks = new EventEmitter<JsHooks>().setMaxListeners(0);
  readonly domain = new DebuggerDomain(this);
  override readonly capabilities: Capabilities = capabilitiesOf(this);
  facts: AppFacts = {};
  halt?: Halt;
  #session?: Session;
  #runId?: string;
  #isReloading = false;
  #hasReloadedElsewhere = false;
  readonly #evaluator = new Evaluator(this);
  readonly #mappings = new Set<Promise<unknown>>();
  readonly #console = new ConsoleCapture({ epoch: () => this.epoch, write: (log) => this.#writeLog(log) });

  constructor(
    identity: RuntimeIdentity,
    timeline: Timeline,
    public symbolicator?: Symbolicator,
  ) {
    super(identity, timeline);
    this.hooks.on('probe', keepTimeFor);
  }

  get cdp(): Cdp | undefined {
    return this.#session?.cdp;
  }

  get probe(): Probe | undefined {
    return this.#session?.probe;
  }

  get projectRoot(): string | undefined {
    return this.symbolicator?.projectRoot;
  }

  override get isBusy(): boolean {
    return this.#session?.thread.isBusy === true;
  }

  /** Whether a reload ends the debugger session, and with it whatever was set up for the next run. */
  get losesSessionOnReload(): boolean {
    return this.#hasReloadedElsewhere || EXPO_GO.test(this.identity.appName);
  }

  /** Takes over a fresh session. The state is `connected` only once the app has answered through it. */
  attach(cdp: Cdp): Promise<void> {
    this.detach('connecting');
    const session = (this.#session = new Session(cdp));
    this.#console.follow(session);
    session.thread.on('changed', () => this.emit('changed'));
    let hadDevTools = false;
    session
      .on('checked', ({ hasDevTools }) => {
        if (hadDevTools && !hasDevTools) this.hooks.emit('devToolsClosed');
        hadDevTools = hasDevTools;
      })
      .on('setUp', () => this.hooks.emit('setUp', cdp))
      .on('context', (probe) => {
        if (this.isStalled) this.setState('connecting', 'reloading');
        this.#beginRun();
        this.#console.begin(true, 0);
        this.hooks.emit('context', probe);
      })
      .on('greeted', (probe, greeting, wasRunning) => this.#onGreeted(probe, greeting, wasRunning))
      .on('contextEnded', () => this.setState('connecting', 'reloading'))
      .on('stale', () => this.hooks.emit('stale'))
      .on('failed', (error) => this.detach('disconnected', messageOf(error)));
    this.hooks.emit('session', cdp, session.thread);
    return session.open();
  }

  /** Forgets a session that has closed or is of no more use. */
  detach(state: ConnectionState, reason?: string, hint?: string): void {
    const session = this.#session;
    this.#session = undefined;
    this.setState(state, reason, hint);
    session?.end(this.notConnected());
    session?.cdp.close();
  }

  /** Forgets a session whose app has started again under another address. */
  restarted(): void {
    this.#hasReloadedElsewhere ||= this.#isReloading;
    this.#session?.end(appReloaded());
    this.detach('connecting', 'reloading');
  }

  /** Lets go at once. Resolves when the app is as it was without us, which waits for one that is busy or paused. */
  async leave(state: ConnectionState, reason?: string, hint?: string): Promise<void> {
    const session = this.#session;
    this.#session = undefined;
    this.setState(state, reason, hint);
    if (!session) return;
    this.hooks.emit('leaving', session.cdp);
    // An app that has gone has nothing of ours left in it.
    await session
      .leave(this.notConnected(), () => this.hooks.emit('tearDown', session.cdp))
      .catch(ignoring(isTransient));
    session.cdp.close();
  }

  async ask<Name extends keyof ProbeApi>(
    method: Name,
    args: Arguments<Name>,
    call: Call,
    answerTimeoutMs?: number,
  ): Promise<Answer<Name>> {
    const probe = await this.liveProbe(call);
    return this.unlessPaused(() => probe.call(method, args, call, answerTimeoutMs));
  }

  setHalt(halt: Halt | undefined): void {
    this.halt = halt;
    this.emit('changed');
  }

  async unlessPaused<T>(work: () => Promise<T>): Promise<T> {
    if (this.halt) throw this.halt.error();
    let onChange = () => {};
    const paused = new Promise<never>((_, reject) => (onChange = () => this.halt && reject(this.halt.error())));
    this.on('changed', onChange);
    try {
      return await Promise.race([work(), paused]);
    } finally {
      this.off('changed', onChange);
    }
  }

  readStack(): Promise<string | undefined> {
    return this.#session?.readStack() ?? Promise.reject(this.notConnected());
  }

  lower(code: string, call: Call): Promise<string> {
    return this.#evaluator.lower(code, call);
  }

  interrupt<T>(send: () => Promise<T>): Promise<T> {
    return this.#session?.interrupt(send) ?? Promise.reject(this.notConnected());
  }

  async liveProbe(call: Call): Promise<Probe> {
    await this.unlessPaused(() => this.connected(call));
    if (!this.probe) throw this.notConnected();
    return this.probe;
  }

  check(call: Call): Promise<void> {
    return this.acrossReconnect(async () => {
      const probe = await this.liveProbe(call);
      await this.unlessPaused(async () => this.#session?.check(probe, call));
    });
  }

  /** Runs `work`, and once more if the session was replaced under it. */
  async acrossReconnect<T>(work: () => Promise<T>): Promise<T> {
    const session = this.#session;
    try {
      return await work();
    } catch (error) {
      if (!this.#session || this.#session === session) throw error;
      return work();
    }
  }

  evaluate(code: string, options: EvaluateOptions, call: Call): Promise<Evaluated> {
    return this.#evaluator.evaluate(code, options, call);
  }

  collect(handle: string, waitMs: number, call: Call): Promise<Evaluated> {
    return this.#evaluator.collect(handle, waitMs, call);
  }

  async reload(_options: { restart: boolean }, call: Call): Promise<string> {
    const { cdp, epoch } = this;
    if (!cdp) throw this.notConnected();
    const began = performance.now();
    using answer = call.step(
      5000,
      () =>
        new ToolError('app_unresponsive', 'The app did not accept the reload.', {
          hint: 'Its JS thread may be stuck: restart the app.',
        }),
    );
    await answer.race(cdp.send('Page.reload'));
    this.#isReloading = true;
    const hasLoaded = () => this.state !== 'connecting' && (this.epoch > epoch || this.state !== 'connected');
    await call
      .until(this, 'changed', () => hasLoaded() || (this.epoch > epoch && this.halt))
      .finally(() => (this.#isReloading = false));
    const rendered = await call.within(
      FIRST_RENDER_TIMEOUT_MS,
      this.ask('rendered', [], call).then(() => true),
    );
    if (!rendered)
      throw new ToolError('not_rendered', `The app reloaded (epoch ${this.epoch}) but has rendered nothing.`, {
        hint: 'Read get_logs for an error at start-up.',
      });
    return `reloaded in ${Math.round(performance.now() - began)} ms (epoch ${this.epoch})`;
  }

  override async flush(call: Call): Promise<void> {
    await call.within(
      FLUSH_TIMEOUT_MS,
      this.#console.flush().then(() => Promise.all(this.#mappings)),
    );
  }

  override async mapStack(stack: StackFrame[], call: Call): Promise<StackFrame[]> {
    return (await this.symbolicator?.map(stack, call)) ?? stack;
  }

  [Symbol.asyncDispose](): Promise<void> {
    this.detach('released', 'Appglass is stopping');
    this.#evaluator[Symbol.dispose]();
    return Promise.resolve();
  }

  #beginRun(): void {
    this.beginEpoch();
    this.symbolicator?.forget();
  }

  #onGreeted(probe: Probe, { runId, time }: Greeting, wasRunning: boolean): void {
    const isNewRun = runId !== this.#runId;
    this.#runId = runId;
    if (!isNewRun)
      this.log({
        level: 'info',
        message: 'reconnected; lines logged meanwhile follow if the app kept them',
        divider: true,
      });
    if (wasRunning && isNewRun) this.#beginRun();
    if (wasRunning) this.#console.begin(isNewRun, time);
    this.hooks.emit('probe', probe, isNewRun);
    void this.#awaitBoot(probe);
  }

  async #awaitBoot(probe: Probe): Promise<void> {
    using call = new Call(START_TIMEOUT_MS, probe.signal);
    const keepFacts = (error: unknown) => ignoring(isTransient)(error) ?? this.facts;
    const booting = probe.call('booted', [], call, START_TIMEOUT_MS).catch(keepFacts);
    // A bundle that never runs still leaves a context that can be asked things.
    const facts = await call.within(BUNDLE_PATIENCE_MS, booting).catch(keepFacts);
    if (!facts && !probe.signal.aborted) this.setState('connected');
    this.facts = await booting;
    if (probe.signal.aborted) return;
    this.identity.platform ??= this.facts.platform;
    this.setState('connected');
  }

  /** Problems are mapped at once, while the bundle still matches; other lines when somebody asks. */
  #writeLog(log: NewLog): void {
    const id = this.log(log);
    const { stack, level } = log;
    const isRepeat = this.timeline.get('log', id)?.count !== 1;
    if (
      !stack?.length ||
      isRepeat ||
      (level !== 'error' && level !== 'warn') ||
      this.#mappings.size >= MAX_CONCURRENT_MAPPINGS
    )
      return;
    const mapping = (async () => {
      using call = new Call(SYMBOLICATE_TIMEOUT_MS);
      this.timeline.update('log', id, { stack: await this.mapStack(stack, call) });
    })().finally(() => this.#mappings.delete(mapping));
    this.#mappings.add(mapping);
  }
}
