import { EventEmitter } from 'node:events';
import type { Call } from '../base/call.ts';
import type { Runtime } from './runtime.ts';

/** Attaches to what a URL points at, or gives undefined when it is not of its kind. */
export type UrlConnector = (url: URL, call: Call) => Promise<Runtime | undefined>;

const MAX_GONE_RUNTIMES = 50;

/** Every runtime seen in this session, connected or not. `added` fires before a runtime first connects. */
export class Runtimes extends EventEmitter<{ added: [Runtime]; changed: [] }> implements AsyncDisposable {
  /** `connect_app` offers a URL to each of these before it takes it for a web page. */
  readonly urlConnectors: UrlConnector[] = [];
  readonly #all = new Set<Runtime>();
  #added = 0;

  constructor() {
    super();
    this.setMaxListeners(0);
  }

  list(): Runtime[] {
    return [...this.#all];
  }

  add<Kind extends Runtime>(create: (id: string) => Kind): Kind {
    const runtime = create(`a${++this.#added}`);
    const gone = this.list().filter(({ state }) => state === 'disconnected');
    for (const oldest of gone.slice(0, -MAX_GONE_RUNTIMES)) this.#all.delete(oldest);
    this.#all.add(runtime);
    runtime.on('changed', () => this.emit('changed'));
    this.emit('added', runtime);
    this.emit('changed');
    return runtime;
  }

  has(runtime: Runtime): boolean {
    return this.#all.has(runtime);
  }

  async [Symbol.asyncDispose](): Promise<void> {
    await Promise.all(this.list().map((runtime) => runtime[Symbol.asyncDispose]()));
  }
}
