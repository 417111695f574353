import { randomUUID } from 'node:crypto';
import { BUILD } from '../handset.ts';
import type { BreakpointPlace, CdpRequest } from '../run/protocol.ts';
import type { RunThread } from '../system/run-thread.ts';
import type { Page } from './page.ts';
import { formatVersion } from './versions.ts';

const SWITCHED = /^(Runtime|Network|Log|Debugger|ReactNativeApplication)\.(enable|disable)$/;
/** React Native keeps these domains from Hermes. Any other method that it does not know, it passes on. */
const KEPT_FROM_HERMES = /^(Network|Log)\./;
/** A real attach seldom kills an app, so a session's first few interrupts never do here. */
const SPARED_INTERRUPTS = 3;

/** One debugger's session with React Native's inspector, which outlasts reloads. What it does not answer goes to the run's Hermes. */
export class CdpSession {
  readonly id = randomUUID();
  readonly enabled = new Set<string>();
  readonly bindings = new Set<string>();
  readonly #startScripts = new Map<string, string>();
  readonly #breakpoints = new Map<string, BreakpointPlace>();
  #lastId = 0;
  #sparedInterrupts = 0;

  constructor(
    private readonly page: Page,
    readonly send: (message: object) => void,
  ) {}

  /** Carries the session's domains, bindings and breakpoints into a run. */
  join(thread: RunThread): void {
    this.#announceContext();
    for (const name of this.bindings) thread.calls.tell('addBinding', name);
    thread.interrupt({ kind: 'open', sessionId: this.id, enabled: this.enabled, breakpoints: this.#breakpoints });
    for (const source of this.#startScripts.values()) thread.calls.tell('runStartScript', source);
  }

  leave(runId: number): void {
    if (!this.enabled.has('Runtime')) return;
    this.send({ method: 'Runtime.executionContextDestroyed', params: { executionContextId: runId } });
    this.send({ method: 'Runtime.executionContextsCleared', params: {} });
  }

  handle(request: CdpRequest): void {
    const { id, method } = request;
    const [, domain, verb] = SWITCHED.exec(method) ?? [];
    if (domain) return this.#switch(domain, verb === 'enable', request);
    if (method === 'Page.reload') {
      this.send({ id, result: {} });
      return this.page.reload();
    }
    if (method === 'Network.getResponseBody') return void this.#sendResponseBody(request);
    const result = this.#record(request);
    if (result) return this.send({ id, result });
    const { thread } = this.page;
    if (!thread || KEPT_FROM_HERMES.test(method)) return this.send({ id, error: { code: -32601, message: method } });
    // A command that is still waiting when its run ends is never answered.
    if (method === 'Runtime.evaluate') thread.calls.tell('evaluate', this.id, request);
    else this.#interrupt(thread, request);
  }

  #switch(domain: string, isOn: boolean, request: CdpRequest): void {
    const { app, thread } = this.page;
    this.enabled[isOn ? 'add' : 'delete'](domain);
    this.page.shareState();
    if (request.method === 'Runtime.enable') this.#announceContext();
    if (request.method === 'Debugger.disable') this.#breakpoints.clear();
    if (request.method === 'ReactNativeApplication.enable') {
      const params = {
        appIdentifier: app.packageName,
        deviceName: BUILD.model,
        integrationName: 'Android Bridgeless (ReactHostImpl)',
        platform: 'android',
        reactNativeVersion: app.version && formatVersion(app.version),
        unstable_isProfilingBuild: false,
        unstable_networkInspectionEnabled: true,
      };
      this.send({ method: 'ReactNativeApplication.metadataUpdated', params });
    }
    if (thread && (domain === 'Runtime' || domain === 'Debugger')) this.#interrupt(thread, request);
    else this.send({ id: request.id, result: {} });
  }

  #interrupt(thread: RunThread, request: CdpRequest): void {
    const { method, params = {} } = request;
    const cameInEvaluation = thread.isEvaluating;
    const isSpared = cameInEvaluation || SWITCHED.test(method) || this.#sparedInterrupts++ < SPARED_INTERRUPTS;
    const breakpointId = method === 'Debugger.setBreakpointByUrl' ? String(++this.#lastId) : undefined;
    if (breakpointId && this.enabled.has('Debugger'))
      this.#breakpoints.set(breakpointId, params as unknown as BreakpointPlace);
    if (method === 'Debugger.removeBreakpoint') this.#breakpoints.delete(String(params.breakpointId));
    thread.interrupt({ kind: 'command', sessionId: this.id, request, breakpointId, cameInEvaluation, isSpared });
  }

  /** Applies a request that React Native answers by itself, and gives its result. */
  #record({ method, params = {} }: CdpRequest): object | undefined {
    const { app, thread } = this.page;
    const hasStartScripts = app.options.startScripts || app.traits.hasStartScripts;
    if (method === 'Runtime.addBinding') {
      this.bindings.add(String(params.name));
      thread?.calls.tell('addBinding', String(params.name));
    } else if (method === 'Runtime.removeBinding') this.bindings.delete(String(params.name));
    else if (method === 'Page.removeScriptToEvaluateOnNewDocument' && hasStartScripts)
      this.#startScripts.delete(String(params.identifier));
    else if (method === 'Page.addScriptToEvaluateOnNewDocument' && hasStartScripts) {
      const identifier = String(++this.#lastId);
      this.#startScripts.set(identifier, String(params.source));
      return { identifier };
    } else if (method !== 'Overlay.setPausedInDebuggerMessage') return undefined;
    return {};
  }

  async #sendResponseBody({ id, params = {} }: CdpRequest): Promise<void> {
    const body = await this.page.thread?.calls.ask('responseBody', String(params.requestId));
    if (body === undefined) this.send({ id, error: { code: -32603, message: 'Could not retrieve response body' } });
    else this.send({ id, result: { body, base64Encoded: false } });
  }

  #announceContext(): void {
    const { app, thread } = this.page;
    if (!thread || !this.enabled.has('Runtime')) return;
    const context = { id: app.runId, origin: '', name: 'main' };
    this.send({ method: 'Runtime.executionContextCreated', params: { context } });
  }
}
