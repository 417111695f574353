import { EventEmitter, once } from 'node:events';
import type { DemoState } from '../../../shared/dashboard/live.ts';
import { Child } from '../../base/child.ts';
import type { Config } from '../../base/config.ts';
import { ignoring } from '../../base/faults.ts';
import { packagePath } from '../../base/package.ts';

const STOP_TIMEOUT_MS = 10_000;
const SHOWN_FAILURE_CHARS = 1500;

/** `appglass demo`, run against this engine for the dashboard's first screen. */
export class Demo extends EventEmitter<{ changed: [] }> implements AsyncDisposable {
  state: DemoState = { status: 'idle' };
  #child?: Child;

  constructor(private readonly config: Config) {
    super();
    this.setMaxListeners(0);
  }

  play(): void {
    if (this.#child) return;
    const env = { ...this.config.env, APPGLASS_HOME: this.config.home, APPGLASS_NO_WINDOW: '1', BROWSER: 'none' };
    const child = (this.#child = new Child('The demo', [packagePath('dist', 'cli.js'), 'demo'], { env, ipc: true }));
    this.#set({ status: 'starting', detail: 'Starting' });
    child.process.on('message', (progress: DemoState) => {
      if (this.#child === child) this.#set(progress);
    });
    child.process.on('close', () => {
      if (this.#child !== child) return;
      this.#child = undefined;
      this.#set({ status: 'failed', detail: child.output.trim().slice(-SHOWN_FAILURE_CHARS) });
    });
  }

  async stop(): Promise<void> {
    await using child = this.#child;
    this.#child = undefined;
    this.#set({ status: 'idle' });
    // An interrupt lets the demo stop its Metro and phone, which have process groups of their own. On Windows, disposing ends the whole tree.
    if (process.platform === 'win32' || !child?.process.kill('SIGINT')) return;
    // One that outstays the deadline is killed on the way out.
    await once(child.process, 'exit', { signal: AbortSignal.timeout(STOP_TIMEOUT_MS) }).catch(ignoring('ABORT_ERR'));
  }

  [Symbol.asyncDispose](): Promise<void> {
    return this.stop();
  }

  #set(state: DemoState): void {
    this.state = state;
    this.emit('changed');
  }
}
