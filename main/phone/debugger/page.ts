import type { App } from '../system/app.ts';
import type { RunThread } from '../system/run-thread.ts';
import { CdpSession } from './cdp-session.ts';

/** One React host, which Metro lists as a page: its debuggers' sessions, and the run that they reach. */
export class Page {
  /** Absent between two runs, and for good once the host is retired. */
  thread?: RunThread;
  readonly #sessions = new Map<string, CdpSession>();
  #isRetired = false;

  constructor(
    readonly id: string,
    readonly app: App,
  ) {
    app
      .on('contextCreated', this.#onCreated)
      .on('contextDestroyed', this.#onDestroyed)
      .on('debuggerEvent', this.#onDebuggerEvent)
      .on('hostEvent', this.#onHostEvent);
  }

  /** `key` is the proxy's name for the session. */
  open(key: string, send: (message: object) => void): void {
    this.close(key);
    const session = new CdpSession(this, send);
    this.#sessions.set(key, session);
    if (this.thread) session.join(this.thread);
  }

  session(key: string): CdpSession | undefined {
    return this.#sessions.get(key);
  }

  close(key: string): void {
    const session = this.#sessions.get(key);
    if (!session) return;
    this.#sessions.delete(key);
    this.thread?.interrupt({ kind: 'close', sessionId: session.id });
    this.shareState();
  }

  /** Returns the keys of the sessions that were open. */
  closeAll(): string[] {
    const keys = [...this.#sessions.keys()];
    for (const key of keys) this.close(key);
    return keys;
  }

  reload(): void {
    if (!this.#isRetired) void this.app.start();
  }

  /** The host will never have a run again. Sessions that stay open are told that its context has gone. */
  retire(): void {
    if (this.#isRetired) return;
    this.#isRetired = true;
    if (this.thread) this.#onDestroyed(this.app.runId);
    this.app
      .off('contextCreated', this.#onCreated)
      .off('contextDestroyed', this.#onDestroyed)
      .off('debuggerEvent', this.#onDebuggerEvent)
      .off('hostEvent', this.#onHostEvent);
  }

  /** Tells the run what its sessions have enabled between them. */
  shareState(): void {
    const domains = [...this.#sessions.values()].map(({ enabled }) => enabled);
    this.thread?.calls.tell('followHost', {
      hasActiveSession: domains.some((enabled) => enabled.has('Runtime') && enabled.has('Log')),
      tracesNetwork: domains.some((enabled) => enabled.has('Network')),
    });
  }

  #onCreated = (thread: RunThread): void => {
    this.thread = thread;
    this.shareState();
    for (const session of this.#sessions.values()) session.join(thread);
  };

  #onDestroyed = (runId: number): void => {
    this.thread = undefined;
    for (const session of this.#sessions.values()) session.leave(runId);
  };

  #onDebuggerEvent = (sessionId: string, message: object): void => {
    for (const session of this.#sessions.values()) if (session.id === sessionId) session.send(message);
  };

  #onHostEvent = (method: string, params: object): void => {
    for (const { bindings, enabled, send } of this.#sessions.values()) {
      const isWanted =
        method === 'Runtime.bindingCalled' ? bindings.has((params as { name: string }).name) : enabled.has('Network');
      if (isWanted) send({ method, params });
    }
  };
}
