import type { EventEmitter } from 'node:events';
import type { BuildError } from '../../../shared/dashboard/builds.ts';
import type { MetroError } from '../../../shared/probe/builds.ts';
import { Call } from '../../base/call.ts';
import { requestLocal } from '../../base/http.ts';
import type { Symbolicator } from '../../runtimes/js/symbolicator.ts';
import { toBuildError } from './build-error.ts';
import { readLayout, type BundleLayout } from './bundle-layout.ts';
import { NOTICE_GRACE_MS, type Run } from './run.ts';

/** Neither, when Metro gave no answer. */
export interface Served {
  layout?: BundleLayout;
  /** When Metro last changed the bundle, to the second. */
  builtAt?: number;
  error?: BuildError;
}

const BUILD_TIMEOUT_MS = 300_000;

/** The bundle that Metro would serve an app now. It is fetched only when a file or Metro has changed. */
export class ServedBundle {
  #cached?: { version: string; served: Promise<Served> };
  #version = '';
  #changes = 0;

  constructor(
    private readonly build: EventEmitter<{ changed: [] }>,
    private readonly stopped: AbortSignal,
  ) {}

  /** Something other than a save of a known file may have changed the bundle. */
  invalidate(): void {
    this.#changes++;
  }

  /**
   * Metro gathers a save for 50 ms before it sends the update. A request in that gap takes the change for itself, and the
   * app is then told that it is out of sync and stops refreshing. So nothing is asked while a save is on its way.
   * Returns the time of the last save.
   */
  async calm(run: Run, symbolicator: Symbolicator, call: Call): Promise<number> {
    let lastSave = run.lastSave();
    const isCalm = () =>
      (lastSave = run.lastSave()) <= run.loadedAt ||
      run.updatesAfter(lastSave).some(({ files, error }) => files.length > 0 || error !== undefined);
    const graceMs = Math.min(lastSave + NOTICE_GRACE_MS - Date.now(), NOTICE_GRACE_MS);
    if (graceMs > 0 && !run.isCutOff) await call.until(this.build, 'changed', isCalm, graceMs);
    const version = `${run.url} ${lastSave} ${this.#changes}`;
    if (version !== this.#version) symbolicator.forget();
    this.#version = version;
    return lastSave;
  }

  async read(run: Run, symbolicator: Symbolicator, call: Call): Promise<Served> {
    await this.calm(run, symbolicator, call);
    if (this.#cached?.version !== this.#version)
      this.#cached = { version: this.#version, served: this.#fetch(run, symbolicator) };
    const cached = this.#cached;
    const served = await call.race(cached.served);
    // An error can be mended by a file that is not in the bundle yet.
    if (!served.layout && this.#cached === cached) this.#cached = undefined;
    return served;
  }

  async #fetch({ url }: Run, { metroOrigin, projectRoot }: Symbolicator): Promise<Served> {
    using call = new Call(BUILD_TIMEOUT_MS, this.stopped);
    try {
      // The app's own address for Metro, such as 10.0.2.2, means nothing here.
      const { pathname, search } = new URL(url ?? '');
      const { status, headers, body } = await requestLocal(metroOrigin + pathname + search, { signal: call.signal });
      return status === 200
        ? { layout: readLayout(body), builtAt: Date.parse(headers['last-modified'] ?? '') || undefined }
        : { error: toBuildError(JSON.parse(body) as MetroError, projectRoot) };
    } catch {
      // Metro is down or is no Metro, which the connection's state already says.
      return {};
    }
  }
}
