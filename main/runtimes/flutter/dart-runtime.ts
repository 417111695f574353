import { Call } from '../../base/call.ts';
import { messageOf, ToolError } from '../../base/errors.ts';
import { isToolError } from '../../base/expected-errors.ts';
import { ignoring } from '../../base/faults.ts';
import { KeyedQueue } from '../../base/queue.ts';
import type { Timeline } from '../../timeline/timeline.ts';
import type { Vault } from '../../vault/vault.ts';
import { Runtime, type Evaluated, type EvaluateOptions, type RuntimeIdentity } from '../runtime.ts';
import { DartLogs } from './dart-logs.ts';
import { Evaluator, type DartEvaluated } from './evaluator.ts';
import type { FlutterConsole } from './flutter-console.ts';
import { DartNetwork, ENABLE_HTTP_PROFILE, type HttpProfile } from './http-profile.ts';
import { findMainIsolate, isFlutterExtension, isPause, type MainIsolate } from './isolate.ts';
import type { Vm, VmEvent } from './protocol.ts';
import { adviceFor, reloadThroughService, type ReloadResult } from './reload.ts';
import { SourcePaths } from './source-paths.ts';
import { VmError, type VmService } from './vm-service.ts';
import { WidgetInspector } from './widgets.ts';

const STREAMS = ['Isolate', 'Service', 'Debug', 'Stdout', 'Stderr', 'Logging', 'Extension'];
const ANSWER_TIMEOUT_MS = 10_000;
/** An app that is busy cannot answer, and must not hold up a read of its history. */
const FLUSH_TIMEOUT_MS = 3000;

/** A VM works out its start time afresh for each answer, so it varies a little. */
const START_TIME_SLACK_MS = 1000;

export const isSameVm = (known: Vm | undefined, { pid, startTime = 0 }: Vm): boolean =>
  known !== undefined && known.pid === pid && Math.abs((known.startTime ?? 0) - startTime) < START_TIME_SLACK_MS;

function toEvaluated(outcome: DartEvaluated): Evaluated {
  if ('handle' in outcome) return outcome;
  return outcome.kind === 'String' ? { text: outcome.text || '""', string: outcome.text } : { text: outcome.text };
}

/** A Flutter app or a Dart program, reached through its VM service. */
export class DartRuntime extends Runtime {
  readonly logs = new DartLogs({
    log: (log) => this.log(log),
    paths: () => this.#run?.isolate.paths ?? new SourcePaths(''),
    inOrder: (work) => this.#inOrder(work),
  });
  vm?: Vm;
  /** Set while one of our terminals runs the `flutter` tool for this app. */
  console?: FlutterConsole;
  #service?: VmService;
  #run?: { isolate: MainIsolate; evaluator: Evaluator; http: HttpProfile; isOver: boolean };
  /** The methods that the `flutter` tool has registered with the VM, by service name. */
  readonly #toolMethods = new Map<string, string>();
  readonly #reloads = new KeyedQueue();
  readonly #network = new DartNetwork();
  #handled = Promise.resolve();

  constructor(identity: RuntimeIdentity, timeline: Timeline, vault: Vault) {
    super(identity, timeline);
    this.capabilities.network = this.#network;
    this.capabilities.components = new WidgetInspector((call) => this.isolate(call), vault);
  }

  get projectRoot(): string | undefined {
    return this.#run?.isolate.paths.projectRoot;
  }

  override get pid(): number | undefined {
    return this.vm?.pid;
  }

  get isAttached(): boolean {
    return this.#service?.isOpen ?? false;
  }

  async attach(vm: Vm, isolate: MainIsolate, call: Call): Promise<void> {
    const { service } = isolate;
    this.logs.expectReplay(isSameVm(this.vm, vm));
    this.vm = vm;
    this.#service = service;
    this.#toolMethods.clear();
    this.setState('connecting');
    this.#adopt(isolate);
    service.on('event', (stream, event) => this.#onEvent(stream, event, service));
    service.on('close', () => this.#onClose(service));
    await Promise.all(
      STREAMS.map((streamId) =>
        service.send('streamListen', { streamId }, call).catch((error: unknown) => {
          // Flutter's web service lacks some streams.
          if (!(error instanceof VmError)) throw error;
        }),
      ),
    );
    this.#inOrder(() => this.#followMain(service));
    await call.race(this.#handled);
  }

  async isolate(call: Call): Promise<MainIsolate> {
    return (await this.#currentRun(call)).isolate;
  }

  async evaluateDart(code: string, options: EvaluateOptions, call: Call): Promise<DartEvaluated> {
    return (await this.#currentRun(call)).evaluator.evaluate(code, options, call);
  }

  async evaluate(code: string, options: EvaluateOptions, call: Call): Promise<Evaluated> {
    return toEvaluated(await this.evaluateDart(code, options, call));
  }

  async collect(handle: string, waitMs: number, call: Call): Promise<Evaluated> {
    return toEvaluated(await (await this.#currentRun(call)).evaluator.collect(handle, waitMs, call));
  }

  async hotReload(restart: boolean, timeoutMs: number, call: Call): Promise<ReloadResult> {
    using _turn = await this.#reloads.enter('reload', call);
    const isolate = await this.isolate(call);
    const { epoch } = this;
    const began = performance.now();
    using step = call.step(timeoutMs);
    const result = await (this.console?.reload(restart, timeoutMs, call) ??
      reloadThroughService(isolate, this.#toolMethods, restart, step));
    if (!result.success) return result;
    const isBack = () => this.state === 'disconnected' || (this.epoch > epoch && this.state === 'connected');
    if (restart) await call.until(this, 'changed', isBack, ANSWER_TIMEOUT_MS);
    if (restart && (this.epoch === epoch || this.state !== 'connected'))
      return { success: false, reason: 'flutter reported a restart, but the app did not come back.' };
    return { ...result, durationMs: result.durationMs ?? Math.round(performance.now() - began) };
  }

  async reload({ restart }: { restart: boolean }, call: Call): Promise<string> {
    const result = await this.hotReload(restart, Math.round(call.remainingMs) - ANSWER_TIMEOUT_MS, call);
    if (!result.success)
      throw new ToolError('reload_failed', `Hot ${restart ? 'restart' : 'reload'} failed: ${result.reason}`, {
        hint: adviceFor(result),
      });
    if (restart) return `Hot restarted in ${result.durationMs} ms (epoch ${this.epoch}); state was reset.`;
    const libraries =
      result.libraries === undefined ? '' : ` ${result.libraries} ${result.libraries === 1 ? 'library' : 'libraries'}`;
    return `Hot reloaded${libraries} in ${result.durationMs} ms; state was kept.`;
  }

  override async flush(call: Call): Promise<void> {
    using step = call.step(FLUSH_TIMEOUT_MS);
    // The answer comes after every event sent before it. Without one, the history so far is all there is.
    const unanswered = ignoring(isToolError);
    await Promise.all([
      this.#service?.send('getVM', {}, step).catch(unanswered),
      this.readRequests(step).catch(unanswered),
    ]);
    this.logs.flush();
    await call.race(this.#handled);
  }

  async readRequests(call: Call): Promise<void> {
    const run = this.#run;
    if (this.state === 'connected' && run?.isolate.extensions.has(ENABLE_HTTP_PROFILE))
      await run.http.read(run.isolate, call);
  }

  [Symbol.asyncDispose](): Promise<void> {
    this.#service?.close();
    return Promise.resolve();
  }

  override notConnected(): ToolError {
    const { code, message, hint } = super.notConnected();
    return new ToolError(code, message, {
      hint:
        this.state === 'disconnected'
          ? 'Start it with rc_start, or give connect_app the url of its new VM service.'
          : hint,
    });
  }

  async #currentRun(call: Call) {
    await this.connected(call);
    if (!this.#run) throw this.notConnected();
    return this.#run;
  }

  #inOrder(work: () => void | Promise<void>): void {
    this.#handled = this.#handled.then(work).catch((error: unknown) => {
      ignoring(isToolError)(error);
      if (this.isAttached)
        this.log({
          level: 'warn',
          divider: true,
          message: `an event of the VM could not be read: ${messageOf(error)}`,
        });
    });
  }

  #onEvent(stream: string, event: VmEvent, service: VmService): void {
    const { kind, service: name = '', method = '' } = event;
    if (kind === 'ServiceRegistered') this.#toolMethods.set(name, method);
    if (kind === 'ServiceUnregistered' && this.#toolMethods.get(name) === method) this.#toolMethods.delete(name);
    if (stream === 'Isolate' || stream === 'Debug') this.#inOrder(() => this.#onIsolateEvent(event, service));
    void this.#run?.evaluator.onEvent(event);
    this.logs.onEvent(stream, event, service);
  }

  async #onIsolateEvent({ kind, isolate: subject, extensionRPC }: VmEvent, service: VmService): Promise<void> {
    const run = this.#run;
    if (!run || service !== this.#service) return;
    const { isolate } = run;
    if (subject?.id !== isolate.id) {
      const mayBeMain = kind === 'IsolateRunnable' || kind === 'IsolateStart' || isFlutterExtension(extensionRPC);
      if (mayBeMain && (run.isOver || (extensionRPC && !isolate.isFlutter))) await this.#followMain(service);
    } else if (kind === 'IsolateExit') {
      this.#endRun();
      this.setState('connecting', 'its main isolate has ended');
      await this.#followMain(service);
    } else if (extensionRPC) {
      isolate.extensions.add(extensionRPC);
      if (isolate.isFlutter && this.identity.kind !== 'flutter') this.#adopt(isolate);
      if (extensionRPC === ENABLE_HTTP_PROFILE) void this.#enableHttpProfile(isolate);
    } else if (isPause(kind) || kind === 'Resume') isolate.isPaused = kind !== 'Resume';
  }

  /** Looks for the main isolate afresh. A helper isolate that merely outlives it does not take its place. */
  async #followMain(service: VmService): Promise<void> {
    using call = new Call(ANSWER_TIMEOUT_MS);
    const run = this.#run;
    const helpers = new Set(this.vm?.isolates.map(({ id }) => id));
    const accepts = ({ id, name, extensions }: MainIsolate) =>
      id === run?.isolate.id
        ? !run.isOver
        : name === run?.isolate.name || (!helpers.has(id) && [...extensions].some(isFlutterExtension));
    const { main } = await findMainIsolate(service, accepts, call);
    if (!main) return;
    this.#adopt(main);
    await call.within(FLUSH_TIMEOUT_MS, this.#enableHttpProfile(main));
    if (service.isOpen) this.setState('connected');
  }

  #adopt(isolate: MainIsolate): void {
    const known = this.#run;
    if (known?.isolate.id === isolate.id) {
      this.#run = {
        ...known,
        isolate,
        isOver: false,
        evaluator: known.isolate === isolate ? known.evaluator : new Evaluator(isolate),
      };
    } else {
      this.#endRun();
      this.beginEpoch();
      this.#run = {
        isolate,
        evaluator: new Evaluator(isolate),
        http: this.#network.newProfile(),
        isOver: false,
      };
    }
    if (isolate.isFlutter) this.identity.kind = 'flutter';
    this.emit('changed');
  }

  /** The profile is off in every new isolate. The request waits in the VM while the isolate is paused. */
  async #enableHttpProfile({ service, id, extensions, isPaused }: MainIsolate): Promise<void> {
    if (!extensions.has(ENABLE_HTTP_PROFILE)) return;
    using call = new Call(ANSWER_TIMEOUT_MS);
    // It fails only when the isolate is gone.
    const enabling = service
      .send(ENABLE_HTTP_PROFILE, { isolateId: id, enabled: 'true' }, call)
      .catch(ignoring(isToolError));
    if (!isPaused) await enabling;
  }

  #endRun(): void {
    if (!this.#run || this.#run.isOver) return;
    this.#run.isOver = true;
    this.#run.evaluator.abandon();
    this.#run.http.abandon();
  }

  #onClose(service: VmService): void {
    if (service !== this.#service) return;
    this.logs.flush();
    this.#endRun();
    this.setState('disconnected', 'its Dart VM has gone');
  }
}
