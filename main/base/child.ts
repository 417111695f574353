import { spawn, spawnSync, type ChildProcess } from 'node:child_process';
import { EventEmitter, once } from 'node:events';
import { stripVTControlCharacters } from 'node:util';
import { Call } from './call.ts';
import { messageOf, ToolError } from './errors.ts';
import { ignoring } from './faults.ts';

const KEPT_OUTPUT_CHARS = 20_000;

/** Windows has no signal that reaches a process and all that it started. */
export const endWindowsTree = (pid: number): void =>
  void spawnSync('taskkill', ['/pid', String(pid), '/t', '/f'], { windowsHide: true });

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
    options: { cwd?: string; env?: NodeJS.ProcessEnv; ipc?: boolean } = {},
  ) {
    // Its own process group takes Metro's workers along when it is stopped.
    this.process = spawn(process.execPath, args, {
      ...options,
      env: { ...process.env, ELECTRON_RUN_AS_NODE: '1', ...options.env },
      detached: process.platform !== 'win32',
      stdio: ['ignore', 'pipe', 'pipe', ...(options.ipc ? ['ipc' as const] : [])],
      windowsHide: true,
    });
    const collect = (text: string) => {
      this.output = (this.output + stripVTControlCharacters(text)).slice(-KEPT_OUTPUT_CHARS);
      this.#events.emit('change');
    };
    for (const stream of [this.process.stdout, this.process.stderr]) stream?.setEncoding('utf8').on('data', collect);
    const stopWithUs = () => this.#kill();
    process.once('exit', stopWithUs);
    // A program that cannot be started sends an error in place of an exit.
    this.#exited = once(this.process, 'exit')
      .catch((error: unknown) => collect(messageOf(error)))
      .finally(() => {
        process.off('exit', stopWithUs);
        this.#hasExited = true;
        this.#events.emit('change');
      });
  }

  get isRunning(): boolean {
    return !this.#hasExited;
  }

  /** Waits for `untilReady`, and stops the program when that fails. */
  async start(untilReady: () => Promise<unknown>): Promise<this> {
    try {
      await untilReady();
      return this;
    } catch (error) {
      await this[Symbol.asyncDispose]();
      throw error;
    }
  }

  /** Waits until the program prints `pattern`, and returns its first group. */
  async prints(pattern: RegExp, timeoutMs: number, signal?: AbortSignal): Promise<string> {
    using call = new Call(timeoutMs, signal, () => this.failure('did not get ready in time'));
    await call.until(this.#events, 'change', () => pattern.test(this.output) || this.#hasExited);
    const match = pattern.exec(this.output);
    if (!match) throw this.failure('stopped');
    return match[1] ?? match[0];
  }

  /** An error that says what the program did, with its own last words. */
  failure(what: string): ToolError {
    return new ToolError('start_failed', `${this.name} ${what}:\n${this.output.slice(-2000)}`, {
      hint: 'Fix what it reports and try again.',
    });
  }

  async [Symbol.asyncDispose](): Promise<void> {
    this.#kill();
    await this.#exited;
  }

  #kill(): void {
    const { pid } = this.process;
    if (!pid || this.#hasExited) return;
    if (process.platform === 'win32') return endWindowsTree(pid);
    try {
      process.kill(-pid, 'SIGKILL');
    } catch (error) {
      // It has just ended by itself. macOS refuses a signal to a group of zombies.
      ignoring('ESRCH', 'EPERM')(error);
    }
  }
}
