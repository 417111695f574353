import type { EventEmitter } from 'node:events';
import type { BuildError } from '../../../shared/dashboard/builds.ts';
import type { MetroError } from '../../../shared/probe/builds.ts';
import { Call } from '../../base/call.ts';
import { isRequestFailure } from '../../base/expected-errors.ts';
import { ignoring } from '../../base/faults.ts';
import { requestLocal } from '../../base/http.ts';
import { parseJson } from '../../base/parse-json.ts';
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
   * Metro gathers a save for 50 ms before it sends the update. If a request arrives in that gap, Metro builds the change for
   * that request, and then tells the app that it is out of sync, so the app stops refreshing. This therefore waits until the
   * last save has reached the app, and returns the time of that save.
   */
  async awaitSave(run: Run, symbolicator: Symbolicator, call: Call): Promise<number> {
    let lastSave = run.lastSave();
    const hasArrived = () =>
      (lastSave = run.lastSave()) <= run.loadedAt ||
      run.updatesAfter(lastSave).some(({ files, error }) => files.length > 0 || error !== undefined);
    const graceMs = Math.min(lastSave + NOTICE_GRACE_MS - Date.now(), NOTICE_GRACE_MS);
    if (graceMs > 0 && !run.isCutOff) await call.until(this.build, 'changed', hasArrived, graceMs);
    const version = `${run.url} ${lastSave} ${this.#changes}`;
    if (version !== this.#version) symbolicator.forget();
    this.#version = version;
    return lastSave;
  }

  async read(run: Run, symbolicator: Symbolicator, call: Call): Promise<Served> {
    await this.awaitSave(run, symbolicator, call);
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
    if (!url || !URL.canParse(url)) return {};
    // The app's own address for Metro, such as 10.0.2.2, means nothing here.
    const { pathname, search } = new URL(url);
    const response = await requestLocal(metroOrigin + pathname + search, { signal: call.signal }).catch(
      ignoring(isRequestFailure),
    );
    if (!response) return {};
    const { status, headers, body } = response;
    if (status === 200)
      return { layout: readLayout(body), builtAt: Date.parse(headers['last-modified'] ?? '') || undefined };
    // A server that is no Metro answers with a page.
    const error = parseJson(body);
    return error ? { error: toBuildError(error as MetroError, projectRoot) } : {};
  }
}
