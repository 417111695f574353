import { randomUUID } from 'node:crypto';
import type { Evaluation } from '../../../shared/probe/evaluate.ts';
import type { Call } from '../../base/call.ts';
import { ToolError } from '../../base/errors.ts';
import { ownFrame } from '../../timeline/logs.ts';
import type { Evaluated, EvaluateOptions } from '../runtime.ts';
import type { JsRuntime } from './js-runtime.ts';
import { Lowerer } from './lowerer.ts';
import { FunctionSource } from './probe.ts';
import { parseStack } from './stacks.ts';

/** Runs a caller's code in a JavaScript app, and hands out handles for its promises. */
export class Evaluator implements Disposable {
  readonly #lowerer = new Lowerer();
  #handles = 0;
  /** The app may still hold the promises of an earlier engine. */
  readonly #handlePrefix = randomUUID();

  constructor(private readonly runtime: JsRuntime) {}

  lower(code: string, call: Call): Promise<string> {
    return this.#lowerer.toFunction(code, call);
  }

  async evaluate(code: string, { waitMs, awaitPromise, maxChars }: EvaluateOptions, call: Call): Promise<Evaluated> {
    const lowered = await this.lower(code, call);
    const handle = `p${++this.#handles}`;
    const options = { maxChars, id: this.#handlePrefix + handle };
    const { halt, probe } = this.runtime;
    if (halt && probe) {
      const inFrame = new FunctionSource(`${await halt.inScope(lowered)}.bind(${/\bthis\b/.test(code) ? 'this' : ''})`);
      const outcome = await call.race(probe.callThrough((text) => halt.evaluate(text), 'run', [inFrame, options]));
      // No promise settles while the app is paused.
      return outcome ? this.#finish(outcome, call) : { handle };
    }
    const evaluation = await this.runtime.ask(
      'run',
      [new FunctionSource(lowered), options],
      call,
      Math.max(waitMs, 1000),
    );
    if (evaluation) return this.#finish(evaluation, call);
    return awaitPromise ? this.collect(handle, waitMs, call) : { handle };
  }

  async collect(handle: string, waitMs: number, call: Call): Promise<Evaluated> {
    using waiting = call.step(call.remainingMs);
    const ask = () => this.runtime.ask('collect', [this.#handlePrefix + handle], waiting);
    const outcome = await call.within(
      waitMs,
      this.runtime.acrossReconnect(ask).then((evaluation) => ({ evaluation })),
    );
    waiting.cancel(new ToolError('timeout', 'The promise is still pending.', { hint: 'Collect it later.' }));
    if (!outcome) return { handle };
    if (outcome.evaluation) return this.#finish(outcome.evaluation, call);
    throw new ToolError('unknown_handle', `The app holds no promise ${handle}. Handles do not survive a reload.`, {
      hint: 'Run the code again if it is safe to repeat.',
    });
  }

  [Symbol.dispose](): void {
    this.#lowerer[Symbol.dispose]();
  }

  async #finish(evaluation: Evaluation, call: Call): Promise<Evaluated> {
    if ('text' in evaluation) return evaluation;
    const place = ownFrame(await this.runtime.mapStack(parseStack(evaluation.thrown.stack ?? '').frames, call));
    throw new ToolError('threw', `${evaluation.thrown.message}${place ? `  ${place.file}:${place.line}` : ''}`, {
      hint: 'The code ran up to the throw. Fix it and send it again.',
    });
  }
}
