import { Session, type Runtime } from 'node:inspector';
import type { App } from '../app.ts';
import { asHermesObject, asHermesReplay, asHermesResult } from './hermes-limits.ts';

export interface CdpRequest {
  id: number;
  method: string;
  params?: Record<string, unknown>;
}

const EVALUATING = /^Runtime\.(evaluate|callFunctionOn)$/;
const FORWARDED =
  /^Runtime\.(getProperties|releaseObject|releaseObjectGroup|addBinding|removeBinding|discardConsoleEntries|getHeapUsage)$/;
const SWITCHED = /^(Runtime|Network|Log|Debugger|ReactNativeApplication)\.(enable|disable)$/;
const KEPT_BODIES = 100;

/** One debugger's session: Node's inspector, narrowed to the app's context and to what Hermes and React Native offer. */
export class CdpSession {
  readonly #v8 = new Session();
  readonly #enabled = new Set<string>();
  readonly #bodies = new Map<string, Buffer>();
  readonly #bindings = new Set<unknown>();
  #contextId?: number;
  #replay?: Runtime.ConsoleAPICalledEventDataType[];

  constructor(
    private readonly app: App,
    private readonly send: (message: object) => void,
  ) {
    this.#v8.connect();
    this.#v8.on('Runtime.executionContextCreated', ({ params: { context } }) => {
      if (!app.contextName || context.name !== app.contextName) return;
      this.#contextId = context.id;
      this.#notify('Runtime.executionContextCreated', { context: { id: context.id, origin: '', name: 'main' } });
    });
    this.#v8.on('Runtime.consoleAPICalled', ({ params }) => this.#onConsole(params));
    this.#v8.on('Runtime.bindingCalled', (event: { params: { executionContextId: number } }) => {
      if (event.params.executionContextId === this.#contextId) send(event);
    });
    // Replays the live contexts synchronously.
    this.#v8.post('Runtime.enable');
    app.on('stopped', this.#onStopped).on('network', this.#onNetwork);
  }

  close(): void {
    this.app.off('stopped', this.#onStopped).off('network', this.#onNetwork);
    this.#v8.disconnect();
  }

  handle({ id, method, params = {} }: CdpRequest): void {
    const reply = (result: object = {}) => this.send({ id, result });
    const fail = (code: number, message: string) => this.send({ id, error: { code, message } });
    const forward = (extra: object, convert = (result: object) => result) =>
      this.#v8.post(method, { ...params, ...extra }, (error, result) =>
        error ? fail(-32000, error.message) : reply(convert(result ?? {})),
      );
    const [, domain, verb] = SWITCHED.exec(method) ?? [];

    if (domain) {
      if (verb === 'enable') this.#enabled.add(domain);
      else this.#enabled.delete(domain);
      reply();
      if (method === 'Runtime.enable') this.#replayHistory();
    } else if (EVALUATING.test(method)) {
      if (this.#contextId === undefined) fail(-32000, 'Cannot find default execution context');
      else if (method === 'Runtime.evaluate')
        forward({ awaitPromise: false, contextId: this.#contextId }, asHermesResult);
      else if (this.#enabled.has('Runtime')) forward({ awaitPromise: false }, asHermesResult);
      else fail(-32600, 'Runtime domain not enabled');
    } else if (FORWARDED.test(method)) {
      if (method === 'Runtime.addBinding') this.#bindings.add(params.name);
      if (method === 'Runtime.removeBinding') this.#bindings.delete(params.name);
      // A binding without a context name survives reloads, as React Native's do.
      forward({ executionContextName: undefined });
    } else if (method === 'Network.getResponseBody') {
      const body = this.#bodies.get(String(params.requestId));
      if (body) reply({ body: body.toString(), base64Encoded: false });
      else fail(-32603, 'Could not retrieve response body');
    } else if (method === 'Page.reload') {
      reply();
      void this.app.start();
    } else {
      fail(-32601, `Unsupported method '${method}'`);
    }
  }

  #replayHistory(): void {
    const messages = (this.#replay = []);
    this.#v8.post('Runtime.disable');
    this.#v8.post('Runtime.enable');
    this.#replay = undefined;
    // V8 forgets its bindings when the domain is disabled.
    for (const name of this.#bindings) this.#v8.post('Runtime.addBinding', { name });
    for (const message of asHermesReplay(messages)) this.#notify('Runtime.consoleAPICalled', message);
  }

  #notify(method: string, params: object): void {
    if (this.#enabled.has(method.slice(0, method.indexOf('.')))) this.send({ method, params });
  }

  #onConsole(params: Runtime.ConsoleAPICalledEventDataType): void {
    if (params.executionContextId !== this.#contextId) return;
    const callFrames = params.stackTrace?.callFrames.filter((frame) => !/^(file|node):/.test(frame.url)) ?? [];
    const message = { ...params, args: params.args.map(asHermesObject), stackTrace: { callFrames } };
    if (this.#replay) this.#replay.push(message);
    else this.#notify('Runtime.consoleAPICalled', message);
  }

  #onStopped = (): void => {
    if (this.#contextId !== undefined)
      this.#notify('Runtime.executionContextDestroyed', { executionContextId: this.#contextId });
    this.#notify('Runtime.executionContextsCleared', {});
    this.#contextId = undefined;
  };

  #onNetwork = (method: string, params: { requestId: string }, body?: Buffer): void => {
    if (body && this.#enabled.has('Network')) this.#bodies.set(params.requestId, body);
    const [oldest] = this.#bodies.keys();
    if (oldest && this.#bodies.size > KEPT_BODIES) this.#bodies.delete(oldest);
    this.#notify(method, params);
  };
}
