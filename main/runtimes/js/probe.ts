import { randomUUID } from 'node:crypto';
import { EventEmitter } from 'node:events';
import { readFileSync } from 'node:fs';
import type { ProbeApi } from '../../../shared/probe/api.ts';
import type { Greeting } from '../../../shared/probe/lifecycle.ts';
import {
  PROBE_GLOBAL,
  type CallTerms,
  type Outcome,
  type ProbeReply,
  type Settled,
} from '../../../shared/probe/wire.ts';
import { Call } from '../../base/call.ts';
import { ToolError } from '../../base/errors.ts';
import { packagePath } from '../../base/package.ts';
import type { JsThread } from './js-thread.ts';
import type { Report, Reports } from './reports.ts';

const ANSWER_TIMEOUT_MS = 4000;
const SLOW_REPORT_MS = 1000;

/** Signs that the session may no longer be the one that was set up. */
export interface Doubts {
  /** A call found another run in the context, or no probe. */
  onMissing(): void;
  /** A promise's outcome is slow to arrive. */
  onSlow(): void;
}

/** Synchronous, so that the probe is on its way before any event of the new context is handled. */
export const readProbeSource = (): string => readFileSync(packagePath('dist', 'probe.js'), 'utf8');

/** An argument that crosses as code, where all others cross as JSON. */
export class FunctionSource {
  constructor(readonly text: string) {}
}

type AsSent<Values> = {
  [Index in keyof Values]: Values[Index] extends (...args: never) => unknown ? FunctionSource : Values[Index];
};
export type Arguments<Name extends keyof ProbeApi> = AsSent<Parameters<ProbeApi[Name]>>;
export type Answer<Name extends keyof ProbeApi> = Awaited<ReturnType<ProbeApi[Name]>>;

const literal = (value: unknown) => (value instanceof FunctionSource ? value.text : JSON.stringify(value ?? null));

/** Its value is the probe's reply, or an empty string in a context that has no probe. */
export function callExpression<Name extends keyof ProbeApi>(
  id: string,
  method: Name,
  args: Arguments<Name>,
  terms?: CallTerms,
): string {
  const parts = [literal(id), literal(method), `[${(args as unknown[]).map(literal).join()}]`, literal(terms)];
  return `typeof ${PROBE_GLOBAL}=='object'?${PROBE_GLOBAL}.call(${parts.join()}):''`;
}

export const appReloaded = (): ToolError =>
  new ToolError('app_reloaded', 'The app reloaded during the call.', {
    hint: 'Read the screen again with get_screen_state.',
  });

const unresponsive = (timeoutMs: number) =>
  new ToolError(
    'app_unresponsive',
    `The app's JS thread did not answer within ${timeoutMs / 1000} s: it is busy, in an endless loop, or paused in a debugger. If the call had not begun, it will not run later.`,
    { hint: 'breakpoint {action: "where"} says what it is running. Wait for it, resume it, or restart the app.' },
  );

/** The engine's end of the probe in one JS context. `reports` emits what the probe sends unasked, by topic. */
export class Probe {
  readonly reports = new EventEmitter<Reports>().setMaxListeners(0);
  /** Known once `install` has resolved. */
  greeting?: Greeting;
  readonly #ended = new AbortController();
  /** The app's uptime less ours. A reply's delay makes it too small, so a deadline is never late. */
  #clockOffsetMs = 0;

  constructor(
    readonly thread: JsThread,
    private readonly doubts?: Doubts,
  ) {}

  /** Aborts when the context or the connection is gone. */
  get signal(): AbortSignal {
    return this.#ended.signal;
  }

  /** Installing again in the same context changes nothing. It waits for as long as the app is busy or paused. */
  async install(): Promise<Greeting> {
    const reply = await this.thread.evaluate(readProbeSource() + callExpression('', 'greet', []));
    this.signal.throwIfAborted();
    this.greeting = valueOf(this.#read(reply) as Settled) as Greeting;
    this.thread.keepsCompilerData = this.greeting.engine === 'hermes-v1';
    return this.greeting;
  }

  /** For a method that answers at once and does no harm by running late. It waits as `install` does. */
  async callWhenFree<Name extends keyof ProbeApi>(method: Name, args: Arguments<Name>): Promise<Answer<Name>> {
    return valueOf((await this.#send('', method, args, Number.MAX_SAFE_INTEGER)) as Settled) as Answer<Name>;
  }

  /** For a method that answers at once, while the thread is paused and `evaluate` is the way in. */
  async callThrough<Name extends keyof ProbeApi>(
    evaluate: (code: string) => Promise<string>,
    method: Name,
    args: Arguments<Name>,
  ): Promise<Answer<Name>> {
    return valueOf(this.#read(await evaluate(callExpression('', method, args))) as Settled) as Answer<Name>;
  }

  /** A method that has not begun within `answerTimeoutMs`, or by the call's deadline, never does. */
  async call<Name extends keyof ProbeApi>(
    method: Name,
    args: Arguments<Name>,
    call: Call,
    answerTimeoutMs = ANSWER_TIMEOUT_MS,
  ): Promise<Answer<Name>> {
    const id = randomUUID();
    let onSettled: (outcome: Settled) => void = () => {};
    const later = new Promise<Settled>((resolve) => (onSettled = resolve));
    this.reports.once(id, onSettled);
    let doubt: NodeJS.Timeout | undefined;
    try {
      using step = call.step(answerTimeoutMs, () => unresponsive(answerTimeoutMs));
      for (;;) {
        step.signal.throwIfAborted();
        const outcome = await this.#whileAlive(this.#send(id, method, args, step.remainingMs), step);
        // A refusal that comes in time was due to an old reading of the app's clock, and has brought a new one.
        if ('refused' in outcome) continue;
        if (!('pending' in outcome)) return valueOf(outcome) as Answer<Name>;
        doubt = setTimeout(() => this.doubts?.onSlow(), SLOW_REPORT_MS);
        return valueOf(await this.#whileAlive(later, call)) as Answer<Name>;
      }
    } finally {
      clearTimeout(doubt);
      this.reports.off(id, onSettled);
    }
  }

  receive({ topic, data }: Report): void {
    // The compiler cannot see that a report's data belongs to its topic.
    (this.reports as EventEmitter).emit(topic, data);
  }

  end(reason: ToolError): void {
    this.#ended.abort(reason);
  }

  async #send<Name extends keyof ProbeApi>(
    id: string,
    method: Name,
    args: Arguments<Name>,
    withinMs: number,
  ): Promise<Outcome> {
    this.signal.throwIfAborted();
    const terms = this.greeting && {
      runId: this.greeting.runId,
      untilMs: Math.floor(performance.now() + this.#clockOffsetMs + withinMs),
    };
    return this.#read(await this.thread.evaluate(callExpression(id, method, args, terms)));
  }

  #read(text: string): Outcome {
    const reply = text ? (JSON.parse(text) as ProbeReply) : undefined;
    if (!reply || ('refused' in reply && reply.refused === 'other_run')) {
      if (!this.signal.aborted) this.doubts?.onMissing();
      throw appReloaded();
    }
    this.#clockOffsetMs = reply.uptimeMs - performance.now();
    return reply;
  }

  async #whileAlive<T>(work: Promise<T>, call: Call): Promise<T> {
    using alive = new Call(call.remainingMs + 1000, this.signal);
    return await call.race(alive.race(work));
  }
}

function valueOf(outcome: Settled): unknown {
  if (!('error' in outcome)) return outcome.value;
  throw new ToolError('probe_failed', `Reading the app failed: ${outcome.error.message}`, {
    hint: 'Try again, or reload_app if it keeps failing.',
  });
}
