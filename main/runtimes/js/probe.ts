import { randomUUID } from 'node:crypto';
import { EventEmitter } from 'node:events';
import { readFileSync } from 'node:fs';
import type { Runtime as Protocol } from 'node:inspector';
import type { ProbeApi } from '../../../shared/probe/api.ts';
import {
  PROBE_BINDING,
  PROBE_GLOBAL,
  type ProbeReply,
  type ProbeReport,
  type Settled,
} from '../../../shared/probe/wire.ts';
import { Call } from '../../base/call.ts';
import { ToolError } from '../../base/errors.ts';
import { packagePath } from '../../base/package.ts';
import { repeat } from '../../base/repeat.ts';
import type { Cdp } from './cdp.ts';

const ANSWER_TIMEOUT_MS = 4000;
const DRAIN_INTERVAL_MS = 40;

/** Synchronous, so that the probe is on its way before any event of the new context is handled. */
export const readProbeSource = (): string => readFileSync(packagePath('dist', 'probe.js'), 'utf8');

/** JSON is a JavaScript literal, except that ES5 forbids these two characters in strings. */
export const literal = (value: unknown): string =>
  JSON.stringify(value).replace(/[\u2028\u2029]/g, (character) => `\\u${character.charCodeAt(0).toString(16)}`);

export const callExpression = <Name extends keyof ProbeApi>(
  id: string,
  method: Name,
  args: Parameters<ProbeApi[Name]>,
): string => `${PROBE_GLOBAL}.call(${literal(id)},${literal(method)},${literal(args)})`;

const unresponsive = (timeoutMs: number) =>
  new ToolError(
    'app_unresponsive',
    `The app's JS thread did not answer within ${timeoutMs / 1000} s: it is busy, in an endless loop, or paused in a debugger.`,
    {
      hint: 'Resume it in the debugger, or restart the app.',
    },
  );

/** The engine's end of the probe in one JS context. `reports` emits what the probe sends unasked, by topic. */
export class Probe {
  readonly reports = new EventEmitter().setMaxListeners(0);
  readonly #ended = new AbortController();

  constructor(readonly cdp: Cdp) {
    cdp.on('event', this.#onEvent);
  }

  /** Aborts when the context or the connection is gone. */
  get signal(): AbortSignal {
    return this.#ended.signal;
  }

  /** Installing again in the same context changes nothing. Returns the context's run id. */
  async install(hasBinding: boolean, call: Call): Promise<string> {
    const expression = readProbeSource();
    const { exceptionDetails } = await call.race(
      this.cdp.send<Protocol.EvaluateReturnType>('Runtime.evaluate', { expression, silent: true }),
    );
    if (exceptionDetails) throw new Error(`the probe failed to load: ${exceptionDetails.text}`);
    if (!hasBinding) repeat(DRAIN_INTERVAL_MS, this.signal, () => this.#drain());
    return this.call('runId', [], call);
  }

  async call<Name extends keyof ProbeApi>(
    method: Name,
    args: Parameters<ProbeApi[Name]>,
    call: Call,
    answerTimeoutMs = ANSWER_TIMEOUT_MS,
  ): Promise<Awaited<ReturnType<ProbeApi[Name]>>> {
    const id = randomUUID();
    let onSettled: (outcome: Settled) => void = () => {};
    const later = new Promise<Settled>((resolve) => (onSettled = resolve));
    this.reports.once(id, onSettled);
    try {
      const reply = JSON.parse(
        await this.evaluate(callExpression(id, method, args), call, answerTimeoutMs),
      ) as ProbeReply;
      const outcome = 'pending' in reply ? await this.#whileAlive(later, call) : reply;
      if ('error' in outcome)
        throw new ToolError('probe_failed', `Reading the app failed: ${outcome.error.message}`, {
          hint: 'Try again, or reload_app if it keeps failing.',
        });
      return outcome.value as Awaited<ReturnType<ProbeApi[Name]>>;
    } finally {
      this.reports.off(id, onSettled);
    }
  }

  /** Evaluates ES5 that yields a string. Hermes rounds bare numbers and cannot return cycles, so all results are strings. */
  async evaluate(expression: string, call: Call, timeoutMs = ANSWER_TIMEOUT_MS): Promise<string> {
    using step = call.step(timeoutMs, () => unresponsive(timeoutMs));
    step.signal.throwIfAborted();
    const { result, exceptionDetails } = await this.#whileAlive(
      this.cdp.send<Protocol.EvaluateReturnType>('Runtime.evaluate', { expression, returnByValue: true, silent: true }),
      step,
    );
    if (exceptionDetails)
      throw new ToolError('probe_failed', exceptionDetails.exception?.description ?? exceptionDetails.text, {
        hint: 'Try again, or reload_app if it keeps failing.',
      });
    return String(result.value);
  }

  end(reason: ToolError): void {
    this.cdp.off('event', this.#onEvent);
    this.#ended.abort(reason);
  }

  async #whileAlive<T>(work: Promise<T>, call: Call): Promise<T> {
    using alive = new Call(call.remainingMs + 1000, this.signal);
    return await call.race(alive.race(work));
  }

  async #drain(): Promise<void> {
    using call = new Call(ANSWER_TIMEOUT_MS, this.signal);
    for (const { topic, data } of await this.call('drain', [], call)) this.reports.emit(topic, data);
  }

  #onEvent = (method: string, params: unknown): void => {
    const { name, payload } = params as { name?: string; payload: string };
    if (method !== 'Runtime.bindingCalled' || name !== PROBE_BINDING) return;
    try {
      const { topic, data } = JSON.parse(payload) as ProbeReport;
      this.reports.emit(topic, data);
    } catch {
      // The binding is a global that the app can call with anything.
    }
  };
}
