import { Session, type Runtime } from 'node:inspector';
import { CONTEXT_NAME } from '../run/js-context.ts';
import type { CdpRequest, DebuggerState } from '../run/protocol.ts';
import type { Run } from '../run/run.ts';
import { asHermesObject, asHermesReplay, asHermesResult } from './hermes-limits.ts';

const KEPT_BODIES = 100;

/** A debugger's half in the app's thread: Node's inspector, narrowed to the app's context and to what Hermes gives. */
export class V8Session {
  readonly #v8 = new Session();
  readonly #bodies = new Map<string, Buffer>();
  /** V8's own id for the context; debuggers see the run's. */
  #contextId?: number;
  #replay?: Runtime.ConsoleAPICalledEventDataType[];

  constructor(
    private readonly run: Run,
    private state: DebuggerState,
    private readonly send: (message: object) => void,
  ) {
    const { runId } = run.plan;
    this.#v8.connect();
    this.#v8.on('Runtime.executionContextCreated', ({ params: { context } }) => {
      if (context.name !== CONTEXT_NAME) return;
      this.#contextId = context.id;
      this.#notify('Runtime.executionContextCreated', { context: { id: runId, origin: '', name: CONTEXT_NAME } });
    });
    this.#v8.on('Runtime.consoleAPICalled', ({ params }) => this.#onConsole(params));
    this.#v8.on('Runtime.bindingCalled', ({ params }: { params: { executionContextId: number } }) => {
      if (params.executionContextId === this.#contextId)
        send({ method: 'Runtime.bindingCalled', params: { ...params, executionContextId: runId } });
    });
    this.#enable();
    run.network.on('trace', this.#onNetwork);
  }

  close(): void {
    this.run.network.off('trace', this.#onNetwork);
    this.#v8.disconnect();
  }

  /** React Native swallows what these throw. */
  runStartScripts(): void {
    for (const expression of this.state.startScripts.values())
      this.#v8.post('Runtime.evaluate', { expression, contextId: this.#contextId });
  }

  /** Answers with the `result` or `error` member of the reply. */
  async handle({ method, params = {} }: CdpRequest, state: DebuggerState): Promise<object> {
    this.state = state;
    if (method === 'Runtime.enable') this.#replayHistory();
    if (/\.(en|dis)able$|^Page\./.test(method)) return { result: {} };
    if (method === 'Runtime.evaluate')
      return this.#forward(method, { ...params, awaitPromise: false, contextId: this.#contextId }, asHermesResult);
    if (method === 'Runtime.callFunctionOn') {
      const context = 'executionContextId' in params && { executionContextId: this.#contextId };
      return this.#forward(method, { ...params, awaitPromise: false, ...context }, asHermesResult);
    }
    if (method === 'Network.getResponseBody') {
      const body = this.#bodies.get(String(params.requestId));
      return body
        ? { result: { body: body.toString(), base64Encoded: false } }
        : { error: { code: -32603, message: 'Could not retrieve response body' } };
    }
    // Hermes has no Profiler.enable, and V8 wants it.
    if (method === 'Profiler.start') this.#v8.post('Profiler.enable');
    return this.#forward(method, { ...params, executionContextName: undefined });
  }

  #forward(method: string, params: object, convert = (result: object) => result): Promise<object> {
    return new Promise((resolve) =>
      this.#v8.post(method, params, (error, result) =>
        resolve(error ? { error: { code: -32000, message: error.message } } : { result: convert(result ?? {}) }),
      ),
    );
  }

  /** V8 replays its contexts and its console synchronously. */
  #enable(): void {
    this.#v8.post('Runtime.enable');
    for (const name of this.state.bindings) this.#v8.post('Runtime.addBinding', { name });
  }

  #replayHistory(): void {
    const messages = (this.#replay = []);
    this.#v8.post('Runtime.disable');
    this.#enable();
    this.#replay = undefined;
    for (const message of asHermesReplay(messages)) this.#notify('Runtime.consoleAPICalled', message);
  }

  #notify(method: string, params: object): void {
    if (this.state.enabled.has(method.slice(0, method.indexOf('.')))) this.send({ method, params });
  }

  #onConsole(params: Runtime.ConsoleAPICalledEventDataType): void {
    if (params.executionContextId !== this.#contextId) return;
    const callFrames = params.stackTrace?.callFrames.filter((frame) => !/^(file|node):/.test(frame.url)) ?? [];
    const message = {
      ...params,
      executionContextId: this.run.plan.runId,
      args: params.args.map(asHermesObject),
      stackTrace: { callFrames },
    };
    if (this.#replay) this.#replay.push(message);
    else this.#notify('Runtime.consoleAPICalled', message);
  }

  #onNetwork = (method: string, params: { requestId: string }, body?: Buffer): void => {
    if (body && this.state.enabled.has('Network')) this.#bodies.set(params.requestId, body);
    const [oldest] = this.#bodies.keys();
    if (oldest && this.#bodies.size > KEPT_BODIES) this.#bodies.delete(oldest);
    this.#notify(method, params);
  };
}
