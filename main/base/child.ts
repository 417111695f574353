import { spawn, type ChildProcess } from 'node:child_process';
import { EventEmitter, once } from 'node:events';
import { stripVTControlCharacters } from 'node:util';
import { Call } from './call.ts';
import { ToolError } from './errors.ts';

const KEPT_OUTPUT_CHARS = 20_000;

/** A Node program that we started and will stop. */
export class Child implements AsyncDisposable {
  readonly process: ChildProcess;
  output = '';
  readonly #events = new EventEmitter();
  readonly #exited: Promise<unknown>;
  #hasExited = false;

  constructor(
    readonly name: string,
    args: string[],
    options: { cwd?: string; env?: NodeJS.ProcessEnv } = {},
  ) {
    // Its own process group takes Metro's workers along when it is stopped.
    this.process = spawn(process.execPath, args, {
      ...options,
      env: { ...process.env, ELECTRON_RUN_AS_NODE: '1', ...options.env },
      detached: process.platform !== 'win32',
      stdio: ['ignore', 'pipe', 'pipe'],
    });
    const collect = (text: string) => {
      this.output = (this.output + stripVTControlCharacters(text)).slice(-KEPT_OUTPUT_CHARS);
      this.#events.emit('change');
    };
    for (const stream of [this.process.stdout, this.process.stderr]) stream?.setEncoding('utf8').on('data', collect);
    const stopWithUs = () => this.#kill();
    process.once('exit', stopWithUs);
    this.#exited = once(this.process, 'exit').finally(() => {
      process.off('exit', stopWithUs);
      this.#hasExited = true;
      this.#events.emit('change');
    });
  }

  /** Waits until the program prints `pattern`, and returns its first group. */
  async prints(pattern: RegExp, timeoutMs: number, signal?: AbortSignal): Promise<string> {
    const failure = (what: string) =>
      new ToolError('start_failed', `${this.name} ${what}:\n${this.output.slice(-2000)}`, {
        hint: 'Fix what it reports and try again.',
      });
    using call = new Call(timeoutMs, signal, () => failure('did not get ready in time'));
    await call.until(this.#events, 'change', () => pattern.test(this.output) || this.#hasExited);
    const match = pattern.exec(this.output);
    if (!match) throw failure('stopped');
    return match[1] ?? match[0];
  }

  async [Symbol.asyncDispose](): Promise<void> {
    this.#kill();
    await this.#exited;
  }

  #kill(): void {
    const { pid } = this.process;
    if (!pid || this.#hasExited) return;
    if (process.platform === 'win32') spawn('taskkill', ['/pid', String(pid), '/t', '/f']);
    else process.kill(-pid, 'SIGKILL');
  }
}
