import type { EventEmitter } from 'node:events';
import type { ProbeApi } from '../../../shared/probe/api.ts';
import type { AppFacts } from '../../../shared/probe/lifecycle.ts';
import type { Call } from '../../base/call.ts';
import type { ToolError } from '../../base/errors.ts';
import type { Cdp } from './cdp.ts';
import type { DebuggerDomain } from './debugging/domain.ts';
import type { JsThread } from './js-thread.ts';
import type { Answer, Arguments, Probe } from './probe.ts';
import type { Symbolicator } from './symbolicator.ts';

/** Where other parts of the engine join a runtime's life. */
export interface JsHooks {
  /** A debugger session has opened. Only commands that React Native answers by itself may be sent. */
  session: [cdp: Cdp, thread: JsThread];
  /** The one moment in a session when a command that reaches Hermes is safe. It must be sent at once. */
  setUp: [cdp: Cdp];
  /** A context has appeared. What is sent now follows right behind the probe, and may come before the bundle. */
  context: [probe: Probe];
  /** The probe is in a context, perhaps before the bundle has run. `isNewRun` is false after a mere reconnect. */
  probe: [probe: Probe, isNewRun: boolean];
  /** The developer has closed React Native DevTools. */
  devToolsClosed: [];
  /** We are letting go, and the session may stay open. Whatever was switched on in it is to be switched off. */
  leaving: [cdp: Cdp];
  /** The last moment in a session when a command that reaches Hermes is safe. It must be sent at once. */
  tearDown: [cdp: Cdp];
  /** The session is no longer the one that was set up. Whoever attached it attaches again. */
  stale: [];
}

/** A pause in the debugger that lasts until somebody ends it. */
export interface Halt {
  /** What a call that needs the app's thread fails with. It names the place. */
  error(): ToolError;
  /** Fits lowered code to the variables of the paused frame. */
  inScope(lowered: string): Promise<string>;
  /** Evaluates ES5 in that frame. */
  evaluate(code: string): Promise<string>;
}

/** A JavaScript debugger session, with the probe in it and the dev server that maps its stacks. */
export interface DebuggerCapability {
  readonly hooks: EventEmitter<JsHooks>;
  readonly domain: DebuggerDomain;
  /** The present session, if there is one. */
  readonly cdp: Cdp | undefined;
  /** The probe in the app's present context, if there is one. */
  readonly probe: Probe | undefined;
  /** What the app said of itself when it last started. */
  readonly facts: AppFacts;
  /** Absent when Metro does not serve the app. */
  readonly symbolicator?: Symbolicator;
  /** The probe, once a start or reload that is under way has ended. */
  liveProbe(call: Call): Promise<Probe>;
  /** Calls the probe, waiting as `liveProbe` does. */
  ask<Name extends keyof ProbeApi>(
    method: Name,
    args: Arguments<Name>,
    call: Call,
    answerTimeoutMs?: number,
  ): Promise<Answer<Name>>;
  setHalt(halt: Halt | undefined): void;
  /** Runs `work`, and fails with `app_paused` if the app is paused before it ends. */
  unlessPaused<T>(work: () => Promise<T>): Promise<T>;
  /** Runs `send`, which may use any command, at a moment when that cannot harm the app. */
  interrupt<T>(send: () => Promise<T>): Promise<T>;
  /** The stack of the code that is running. It breaks in at once, which is safe only in an app that is stuck. */
  readStack(): Promise<string | undefined>;
  /** A caller's code as one ES5 function expression, which takes `require`. */
  lower(code: string, call: Call): Promise<string>;
  /** Resolves when the app has answered and its reports arrive. A session that fails this is replaced, and checked again. */
  check(call: Call): Promise<void>;
}
