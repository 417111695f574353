import { EventEmitter } from 'node:events';
import type { ConnectionState, Platform, RuntimeKind } from '../../shared/apps.ts';
import type { Entry, RunStamp } from '../../shared/timeline/entry.ts';
import type { StackFrame } from '../../shared/timeline/log.ts';
import type { Call } from '../base/call.ts';
import { ToolError } from '../base/errors.ts';
import { LogWriter, type NewLog } from '../timeline/logs.ts';
import type { Timeline } from '../timeline/timeline.ts';
import type { Capabilities } from './capabilities.ts';

export interface RuntimeIdentity {
  /** The app's id in results and on the timeline, such as `a1`. */
  id: string;
  kind: RuntimeKind;
  appName: string;
  deviceName: string;
  /** Where it was found, such as a Metro address. */
  origin: string;
  platform?: Platform;
  /** Set when the runtime knows exactly which device it runs on. */
  deviceId?: string;
}

export interface EvaluateOptions {
  awaitPromise: boolean;
  /** How long to wait for a promise before handing back a handle. */
  waitMs: number;
  maxChars: number;
}

/** A value as text, or the handle of a promise that is still pending. A throw is a `ToolError`. */
export type Evaluated =
  { text: string; /** Set where `text` shows a string without quotes. */ string?: string } | { handle: string };

const HINTS: Record<Exclude<ConnectionState, 'connected'>, string> = {
  connecting: 'It is starting; try again in a moment.',
  disconnected:
    'Start the app and its dev server again: it reattaches by itself. After a restart of Metro, reload the app, or it may take two minutes to return.',
  yielded: 'Close the other debugger, then call connect_app to take the slot back.',
  released: 'Call connect_app to attach again.',
};

export const BUSY = 'its JS thread is busy, or paused in a debugger';

/** The code half of an app. It outlives its connections, so that history and identity survive a restart. */
export abstract class Runtime extends EventEmitter<{ changed: [] }> implements AsyncDisposable {
  state: ConnectionState = 'connecting';
  reason?: string;
  /** The next step, where the state's usual one does not fit. */
  hint?: string;
  /** It is `connecting`, and waiting is of no use: `reason` says what has to be mended first. */
  isStalled = false;
  /** Counts the app's runs, from 1. */
  epoch = 0;
  readonly capabilities: Partial<Capabilities> = {};
  readonly #logs: LogWriter;

  constructor(
    readonly identity: RuntimeIdentity,
    protected readonly timeline: Timeline,
  ) {
    super();
    this.setMaxListeners(0);
    this.#logs = new LogWriter(timeline);
  }

  get runStamp(): RunStamp {
    return { app: this.identity.id, epoch: this.epoch };
  }

  /** Whether the app has left a call unanswered for seconds. It is still attached. */
  get isBusy(): boolean {
    return false;
  }

  /** The id of the app's process on its device, where the runtime knows it. */
  get pid(): number | undefined {
    return undefined;
  }

  /** The folder of its source, where its dev server or VM says. */
  abstract get projectRoot(): string | undefined;

  abstract evaluate(code: string, options: EvaluateOptions, call: Call): Promise<Evaluated>;
  abstract collect(handle: string, waitMs: number, call: Call): Promise<Evaluated>;
  /** Returns what happened, in words, once the app is usable again. `restart` matters only where a reload keeps state. */
  abstract reload(options: { restart: boolean }, call: Call): Promise<string>;
  abstract [Symbol.asyncDispose](): Promise<void>;

  /** Resolves when everything that the app has sent so far is on the timeline. */
  flush(_call: Call): Promise<void> {
    return Promise.resolve();
  }

  /** Maps a stack to source files, as far as that is possible. */
  mapStack(stack: StackFrame[], _call: Call): Promise<StackFrame[]> {
    return Promise.resolve(stack);
  }

  /** Replaces the stack of one of this app's entries with its mapped form. */
  storeStack({ kind, id }: Entry<'log' | 'request'>, stack: StackFrame[]): void {
    this.timeline.update(kind, id, { stack });
  }

  log(log: NewLog): string {
    return this.#logs.write({ ...this.runStamp, ...log }).id;
  }

  /** Waits out a start or reload that is under way, and fails at once in any other state. */
  async connected(call: Call): Promise<void> {
    await call.until(this, 'changed', () => this.state !== 'connecting' || this.isStalled, 10_000);
    if (this.state !== 'connected') throw this.notConnected();
  }

  notConnected(): ToolError {
    const { appName, deviceName } = this.identity;
    if (this.isBusy)
      return new ToolError('app_unresponsive', `${appName} on ${deviceName} has not answered yet: ${BUSY}.`, {
        hint: 'Wait for it, or resume it in the debugger: it attaches by itself.',
      });
    const state = this.state === 'connected' ? 'connecting' : this.state;
    return new ToolError(
      'app_gone',
      `${appName} on ${deviceName} ${this.isStalled ? 'is not running' : `is ${state}`}${this.reason ? `: ${this.reason}` : ''}.`,
      { hint: this.hint ?? HINTS[state] },
    );
  }

  stall(reason: string, hint: string): void {
    this.setState('connecting', reason, hint, true);
  }

  setState(state: ConnectionState, reason?: string, hint?: string, isStalled = false): void {
    this.hint = hint;
    this.isStalled = isStalled;
    if (state === this.state && reason === this.reason) return;
    this.state = state;
    this.reason = reason;
    this.timeline.add('connection', { ...this.runStamp, state, reason });
    this.emit('changed');
  }

  protected beginEpoch(): void {
    if (++this.epoch > 1) this.log({ level: 'info', message: `app restarted (epoch ${this.epoch})`, divider: true });
  }
}
