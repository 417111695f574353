import type { ErrorCode } from '../../../shared/error-codes.ts';
import { fork, type ChildProcess } from 'node:child_process';
import type { Call } from '../../base/call.ts';
import { ToolError } from '../../base/errors.ts';
import { packagePath } from '../../base/package.ts';
import { KeyedQueue } from '../../base/queue.ts';

export type LowerAnswer = { lowered: string } | { code: ErrorCode; message: string; hint: string };

const LOWER_TIMEOUT_MS = 10_000;
const IDLE_MS = 60_000;

const tooComplex = (what: string) =>
  new ToolError('too_complex', `The code ${what} while it was compiled for the app. Nothing was run.`, {
    hint: 'Send it in smaller parts, with less nesting and shorter templates and spreads.',
  });

/** The child's next message, or undefined if it ends first. */
function nextMessage<Message>(child: ChildProcess): Promise<Message | undefined> {
  return new Promise((resolve) => {
    const finish = (message?: Message) => {
      child.off('message', finish).off('exit', ended).off('error', ended);
      resolve(message);
    };
    const ended = () => finish();
    child.on('message', finish).on('exit', ended).on('error', ended);
  });
}

/**
 * Lowers a caller's code to ES5 in a process of its own. SWC is native, and no check of the code can make it safe: a flat
 * template of many parts overflows its stack, and its time doubles with each level of `class extends class`.
 * The process is kept for the next piece of code, and ends when it is idle or the engine has gone.
 */
export class Lowerer implements Disposable {
  readonly #turns = new KeyedQueue();
  #child?: ChildProcess;
  #idle?: NodeJS.Timeout;

  /** One ES5 function expression, which takes `require`. */
  async toFunction(code: string, call: Call): Promise<string> {
    using _turn = await this.#turns.enter('process', call);
    clearTimeout(this.#idle);
    const answer = await this.#ask(code, call).catch((error: unknown) => {
      // It may still be working, and its late answer would be taken for the next one.
      this[Symbol.dispose]();
      throw error;
    });
    this.#idle = setTimeout(() => this[Symbol.dispose](), IDLE_MS).unref();
    if ('lowered' in answer) return answer.lowered;
    throw new ToolError(answer.code, answer.message, { hint: answer.hint });
  }

  [Symbol.dispose](): void {
    clearTimeout(this.#idle);
    this.#child?.kill('SIGKILL');
    this.#child = undefined;
  }

  async #ask(code: string, call: Call): Promise<LowerAnswer> {
    const child = this.#child?.connected ? this.#child : await this.#start(call);
    using step = call.step(LOWER_TIMEOUT_MS, () => tooComplex(`took over ${LOWER_TIMEOUT_MS / 1000} s`));
    child.send(code);
    const answer = await step.race(nextMessage<LowerAnswer>(child));
    if (!answer) throw tooComplex('ran out of stack or memory');
    return answer;
  }

  async #start(call: Call): Promise<ChildProcess> {
    const child = (this.#child = fork(packagePath('dist', 'lower.worker.js'), {
      env: { ...process.env, ELECTRON_RUN_AS_NODE: '1' },
      execArgv: [],
      stdio: ['ignore', 'ignore', 'inherit', 'ipc'],
    }));
    child.unref();
    child.channel?.unref();
    if (await call.race(nextMessage(child))) return child;
    throw new ToolError('start_failed', "The compiler for the app's code did not start. Nothing was run.", {
      hint: "The engine's output has the reason. After an upgrade, run appglass stop and try again.",
    });
  }
}
