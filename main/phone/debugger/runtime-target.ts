import vm from 'node:vm';
import type { HostState } from '../run/protocol.ts';
import type { Run } from '../run/run.ts';
import { runtimeProperties, type Version } from './versions.ts';

interface SessionObserver {
  hasActiveSession: boolean;
  subscribers: Set<(isActive: boolean) => void>;
  onSessionStatusChange(isActive: boolean): void;
}

const KEPT_BODIES = 100;

/** What React Native's inspector itself does inside a run, beside Hermes: bindings, the session observer and network events. */
export class RuntimeTarget {
  readonly #observer: SessionObserver;
  readonly #bodies = new Map<string, Buffer>();
  #tracesNetwork = false;

  constructor(
    private readonly run: Run,
    version: Version,
  ) {
    const { global, copy } = run.js;
    const observer: SessionObserver = {
      hasActiveSession: false,
      subscribers: new global.Set(),
      onSessionStatusChange(isActive) {
        observer.hasActiveSession = isActive;
        for (const subscriber of observer.subscribers) subscriber(isActive);
      },
    };
    global.__DEBUGGER_SESSION_OBSERVER__ = this.#observer = observer;
    Object.assign(global.HermesInternal, { getRuntimeProperties: () => copy(runtimeProperties(version)) });
    run.network.on('trace', (method, params, body) => this.#onNetwork(method, params, body));
  }

  follow({ hasActiveSession, tracesNetwork }: HostState): void {
    this.#tracesNetwork = tracesNetwork;
    if (hasActiveSession !== this.#observer.hasActiveSession)
      this.run.js.enter(() => this.#observer.onSessionStatusChange(hasActiveSession));
  }

  /** The function stays when the binding is removed; its calls then reach nobody. */
  addBinding(name: string): void {
    const { js, system, plan } = this.run;
    js.global[name] = (...args: unknown[]) => {
      const [payload] = args;
      if (args.length !== 1 || typeof payload !== 'string')
        throw new js.global.Error('Invalid arguments: should be exactly one string.');
      system.tell('hostEvent', 'Runtime.bindingCalled', { name, payload, executionContextId: plan.runId });
    };
  }

  runStartScript(source: string): void {
    try {
      vm.runInContext(source, this.run.js.global, { filename: '' });
    } catch {
      // React Native swallows what these throw.
    }
  }

  responseBody(requestId: string): string | undefined {
    return this.#bodies.get(requestId)?.toString();
  }

  #onNetwork(method: string, params: { requestId: string }, body?: Buffer): void {
    if (!this.#tracesNetwork) return;
    if (body) this.#bodies.set(params.requestId, body);
    const [oldest] = this.#bodies.keys();
    if (oldest && this.#bodies.size > KEPT_BODIES) this.#bodies.delete(oldest);
    this.run.system.tell('hostEvent', method, params);
  }
}
