import { EventEmitter } from 'node:events';
import type { MetroInfo } from '../../runtimes/react-native/metro-pages.ts';
import type { Metros } from '../../runtimes/react-native/metros.ts';
import type { Runtime } from '../../runtimes/runtime.ts';
import type { Apps } from '../../apps/apps.ts';
import { AppBuild } from './app-build.ts';
import { watchLoads } from './failed-load.ts';
import { MetroEvents } from './metro-events.ts';

/** The build state of every Metro and of every JavaScript app. */
export class Builds extends EventEmitter<{ metroError: [] }> implements Disposable {
  readonly #stopped = new AbortController();
  readonly #ofRuntime = new WeakMap<Runtime, AppBuild>();
  readonly #metros = new Map<string, MetroEvents>();

  constructor(
    private readonly apps: Apps,
    metros: Metros,
  ) {
    super();
    this.setMaxListeners(0);
    apps.runtimes.on('added', (runtime) => this.#follow(runtime));
    apps.addNotice(({ runtime }) => this.of(runtime)?.notice);
    metros.on('up', (metro) => {
      if (this.#stopped.signal.aborted) return;
      this.#metros.set(metro.origin, new MetroEvents(metro, () => this.emit('metroError')));
      for (const build of this.servedBy(metro)) build.metroSince = Date.now();
    });
    metros.on('down', (metro) => {
      this.#metros.get(metro.origin)?.[Symbol.dispose]();
      this.#metros.delete(metro.origin);
      for (const build of this.servedBy(metro)) build.cutOff();
    });
  }

  of(runtime: Runtime | undefined): AppBuild | undefined {
    return runtime && this.#ofRuntime.get(runtime);
  }

  list(): AppBuild[] {
    return this.apps.runtimes.list().flatMap((runtime) => this.of(runtime) ?? []);
  }

  metros(): MetroEvents[] {
    return [...this.#metros.values()];
  }

  servedBy({ origin, projectRoot }: MetroInfo): AppBuild[] {
    const { port } = new URL(origin);
    return this.list().filter(
      ({ symbolicator }) =>
        symbolicator && new URL(symbolicator.metroOrigin).port === port && symbolicator.projectRoot === projectRoot,
    );
  }

  [Symbol.dispose](): void {
    this.#stopped.abort();
    for (const metro of this.metros()) metro[Symbol.dispose]();
  }

  #follow(runtime: Runtime): void {
    const { debugger: js } = runtime.capabilities;
    if (!js) return;
    const build = new AppBuild(runtime, js, this.apps.timeline, this.#stopped.signal);
    build.metroSince = this.#metros.get(runtime.identity.origin)?.since ?? Date.now();
    this.#ofRuntime.set(runtime, build);
    watchLoads(build, this, this.#stopped.signal);
    let { notice } = build;
    build.on('changed', () => {
      if (notice === build.notice) return;
      notice = build.notice;
      this.apps.noticesChanged();
    });
  }
}
