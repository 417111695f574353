import { randomUUID } from 'node:crypto';
import type { CdpRequest, DebuggerState } from '../run/protocol.ts';
import type { App } from '../system/app.ts';
import type { RunThread } from '../system/run-thread.ts';

/** What Hermes or React Native answer and this phone does too. Any other method is refused in Hermes's words. */
const NEEDS_CONTEXT =
  /^(Runtime\.(evaluate|callFunctionOn|getProperties|releaseObject|releaseObjectGroup|discardConsoleEntries|getHeapUsage)|Profiler\.(start|stop)|HeapProfiler\.collectGarbage|Network\.getResponseBody)$/;
const SWITCHED = /^(Runtime|Network|Log|Debugger|ReactNativeApplication)\.(enable|disable)$/;
/** The first React Native with Page.addScriptToEvaluateOnNewDocument. */
const START_SCRIPTS_MINOR = 87;

/** One debugger's session, which outlasts reloads. Its other half lives in the thread of each run. */
export class CdpSession {
  readonly #id = randomUUID();
  readonly #state: DebuggerState = { enabled: new Set(), bindings: new Set(), startScripts: new Map() };
  #thread?: RunThread;
  #lastScriptId = 0;

  constructor(
    private readonly app: App,
    private readonly send: (message: object) => void,
  ) {
    app
      .on('contextCreated', this.#onCreated)
      .on('contextDestroyed', this.#onDestroyed)
      .on('debuggerEvent', this.#onEvent);
    if (app.thread?.hasContext) this.#onCreated(app.thread);
  }

  close(): void {
    this.app
      .off('contextCreated', this.#onCreated)
      .off('contextDestroyed', this.#onDestroyed)
      .off('debuggerEvent', this.#onEvent);
    this.#thread?.calls.tell('detachDebugger', this.#id);
  }

  handle(request: CdpRequest): void {
    const { id, method } = request;
    const fail = (code: number, message: string) => this.send({ id, error: { code, message } });
    if (method === 'Page.reload') {
      this.send({ id, result: {} });
      return void this.app.start();
    }
    const result = this.#record(request);
    const isLocal = result !== undefined;
    if (!isLocal && !NEEDS_CONTEXT.test(method)) return fail(-32601, `Unsupported method '${method}'`);
    if (method === 'Runtime.callFunctionOn' && !this.#state.enabled.has('Runtime'))
      return fail(-32600, 'Runtime domain not enabled');
    // What only changes the session is answered at once, even while the app's thread is busy.
    if (isLocal) this.send({ id, result });
    const answer =
      this.#thread?.calls.ask('debuggerRequest', this.#id, request, this.#state) ?? Promise.resolve(undefined);
    void answer.then((reply) => {
      if (isLocal) return;
      if (reply) this.send({ id, ...reply });
      else fail(-32000, 'Cannot find default execution context');
    });
  }

  /** Applies a request that changes the session's state, and gives its result. */
  #record({ method, params = {} }: CdpRequest): object | undefined {
    const { enabled, bindings, startScripts } = this.#state;
    const [, domain, verb] = SWITCHED.exec(method) ?? [];
    const hasStartScripts = this.app.options.startScripts || this.app.reactNativeMinor >= START_SCRIPTS_MINOR;
    if (domain) enabled[verb === 'enable' ? 'add' : 'delete'](domain);
    else if (method === 'Runtime.addBinding') bindings.add(String(params.name));
    else if (method === 'Runtime.removeBinding') bindings.delete(String(params.name));
    else if (method === 'Page.removeScriptToEvaluateOnNewDocument' && hasStartScripts)
      startScripts.delete(String(params.identifier));
    else if (method === 'Page.addScriptToEvaluateOnNewDocument' && hasStartScripts) {
      const identifier = String(++this.#lastScriptId);
      startScripts.set(identifier, String(params.source));
      return { identifier };
    } else return undefined;
    return {};
  }

  #onCreated = (thread: RunThread): void => {
    this.#thread = thread;
    thread.calls.tell('attachDebugger', this.#id, this.#state);
  };

  #onDestroyed = (runId: number): void => {
    this.#thread = undefined;
    if (!this.#state.enabled.has('Runtime')) return;
    this.send({ method: 'Runtime.executionContextDestroyed', params: { executionContextId: runId } });
    this.send({ method: 'Runtime.executionContextsCleared', params: {} });
  };

  #onEvent = (sessionId: string, message: object): void => {
    if (sessionId === this.#id) this.send(message);
  };
}
