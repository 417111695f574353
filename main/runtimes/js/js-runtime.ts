import { EventEmitter } from 'node:events';
import type { Runtime as Protocol } from 'node:inspector';
import type { ProbeApi } from '../../../shared/probe/api.ts';
import type { AppFacts } from '../../../shared/probe/lifecycle.ts';
import { PROBE_BINDING } from '../../../shared/probe/wire.ts';
import type { StackFrame } from '../../../shared/timeline/log.ts';
import { Call } from '../../base/call.ts';
import { messageOf, ToolError } from '../../base/errors.ts';
import type { NewLog } from '../../timeline/logs.ts';
import type { Timeline } from '../../timeline/timeline.ts';
import { Runtime, type Evaluated, type EvaluateOptions, type RuntimeIdentity } from '../runtime.ts';
import { CdpError, type Cdp } from './cdp.ts';
import { ConsoleCapture, type ConsoleMessage } from './console-capture.ts';
import { Evaluator } from './evaluator.ts';
import { Probe } from './probe.ts';
import type { Symbolicator } from './symbolicator.ts';

/** Where other parts of the engine join a runtime's life. */
export interface JsHooks {
  /** A debugger session has opened; no domain is enabled yet. */
  session: [cdp: Cdp];
  /** The probe is in a context, perhaps before the bundle has run. `isNewRun` is false after a mere reconnect. */
  probe: [probe: Probe, isNewRun: boolean];
}

const INSTALL_TIMEOUT_MS = 120_000;
const SYMBOLICATE_TIMEOUT_MS = 15_000;
const FLUSH_TIMEOUT_MS = 3000;
const FIRST_RENDER_TIMEOUT_MS = 10_000;
const MAX_CONCURRENT_MAPPINGS = 20;

/** A JavaScript app behind a CDP session, with our probe in each of its contexts. */
export class JsRuntime extends Runtime {
  readonly hooks = new EventEmitter<JsHooks>().setMaxListeners(0);
  facts: AppFacts = {};
  cdp?: Cdp;
  probe?: Probe;
  #runId?: string;
  #contextId?: number;
  #hasBinding = false;
  readonly #evaluator = new Evaluator(this);
  readonly #mappings = new Set<Promise<unknown>>();
  readonly #console = new ConsoleCapture({ epoch: () => this.epoch, write: (log) => this.#writeLog(log) });

  constructor(
    identity: RuntimeIdentity,
    timeline: Timeline,
    public symbolicator?: Symbolicator,
  ) {
    super(identity, timeline);
  }

  /** Takes over a fresh session. The state is `connected` only once the app has answered through it. */
  async attach(cdp: Cdp, call: Call): Promise<void> {
    this.detach('connecting');
    this.cdp = cdp;
    cdp.on('event', (method, params) => this.cdp === cdp && this.#onEvent(cdp, method, params));
    this.hooks.emit('session', cdp);
    const isSupported = (method: string, params?: object) =>
      call.race(cdp.send(method, params)).then(
        () => true,
        (error: unknown) => (error instanceof CdpError ? false : Promise.reject(error as Error)),
      );
    this.#hasBinding = await isSupported('Runtime.addBinding', { name: PROBE_BINDING });
    // The probe tells a reconnect from a new run, which must be known before the console replays. There may be no context yet.
    const probe = await this.#installProbe(cdp, false, call).catch((error: unknown) =>
      error instanceof CdpError ? undefined : Promise.reject(error as Error),
    );
    if (!probe) this.probe = undefined;
    this.#console.expectReplay();
    await call.race(cdp.send('Runtime.enable'));
    if (probe) void this.#awaitBoot(probe);
  }

  detach(state: Runtime['state'], reason?: string): void {
    const { cdp } = this;
    this.cdp = undefined;
    this.#contextId = undefined;
    this.setState(state, reason);
    this.#endProbe(this.notConnected());
    cdp?.close();
  }

  /** Calls the probe, waiting out a reload that is under way. */
  async ask<Name extends keyof ProbeApi>(
    method: Name,
    args: Parameters<ProbeApi[Name]>,
    call: Call,
  ): Promise<Awaited<ReturnType<ProbeApi[Name]>>> {
    return (await this.liveProbe(call)).call(method, args, call);
  }

  async liveProbe(call: Call): Promise<Probe> {
    await this.connected(call);
    if (!this.probe) throw this.notConnected();
    return this.probe;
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
    await call.until(
      this,
      'changed',
      () => this.state !== 'connecting' && (this.epoch > epoch || this.state !== 'connected'),
    );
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
    return Promise.resolve();
  }

  #onEvent(cdp: Cdp, method: string, params: unknown): void {
    if (method === 'Runtime.consoleAPICalled') this.#console.receive(params as ConsoleMessage, cdp);
    if (method === 'Runtime.exceptionThrown') {
      const {
        timestamp,
        exceptionDetails: { exception, text, stackTrace },
      } = params as Protocol.ExceptionThrownEventDataType;
      this.#console.receive(
        {
          type: 'error',
          timestamp,
          stackTrace,
          args: [{ type: 'string', value: 'Uncaught' }, exception ?? { type: 'string', value: text }],
        },
        cdp,
      );
    }
    if (method === 'Runtime.executionContextCreated')
      this.#onContext(cdp, (params as Protocol.ExecutionContextCreatedEventDataType).context);
    const destroyed =
      method === 'Runtime.executionContextDestroyed' &&
      (params as Protocol.ExecutionContextDestroyedEventDataType).executionContextId === this.#contextId;
    if (destroyed || method === 'Runtime.executionContextsCleared') {
      this.#contextId = undefined;
      this.#endProbe(
        new ToolError('app_reloaded', 'The app reloaded during the call.', {
          hint: 'Read the screen again with get_screen_state.',
        }),
      );
      this.setState('connecting', 'reloading');
    }
  }

  #onContext(cdp: Cdp, context: Protocol.ExecutionContextDescription): void {
    // A page has further contexts, for its frames and extensions.
    if (this.#contextId !== undefined || (context.auxData as { isDefault?: boolean } | undefined)?.isDefault === false)
      return;
    this.#contextId = context.id;
    if (this.probe) return;
    this.#beginRun();
    void (async () => {
      using call = new Call(INSTALL_TIMEOUT_MS);
      await this.#awaitBoot(await this.#installProbe(cdp, true, call));
    })().catch((error: unknown) => {
      if (this.#contextId === context.id) this.detach('disconnected', messageOf(error));
    });
  }

  #beginRun(): void {
    this.beginEpoch();
    this.#console.newContext();
    this.symbolicator?.forget();
  }

  async #installProbe(cdp: Cdp, hasBegun: boolean, call: Call): Promise<Probe> {
    const probe = (this.probe = new Probe(cdp));
    const runId = await probe.install(this.#hasBinding, call);
    probe.signal.throwIfAborted();
    const isNewRun = runId !== this.#runId;
    this.#runId = runId;
    if (isNewRun && !hasBegun) this.#beginRun();
    if (!isNewRun)
      this.log({
        level: 'info',
        message: 'reconnected; lines logged meanwhile follow if the app kept them',
        divider: true,
      });
    this.hooks.emit('probe', probe, isNewRun);
    return probe;
  }

  async #awaitBoot(probe: Probe): Promise<void> {
    using call = new Call(INSTALL_TIMEOUT_MS, probe.signal);
    // A bundle that never runs still leaves a context that can be asked things.
    this.facts = await probe.call('booted', [], call).catch(() => this.facts);
    if (probe.signal.aborted) return;
    this.identity.platform ??= this.facts.platform;
    this.setState('connected');
  }

  #endProbe(reason: ToolError): void {
    this.probe?.end(reason);
    this.probe = undefined;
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
