import { EventEmitter } from 'node:events';
import { Call } from '../../base/call.ts';
import type { Config } from '../../base/config.ts';
import { isTransient } from '../../base/errors.ts';
import { isAborted, isConnectionLost } from '../../base/expected-errors.ts';
import { ignoring } from '../../base/faults.ts';
import { repeat } from '../../base/repeat.ts';
import type { Timeline } from '../../timeline/timeline.ts';
import { JsRuntime } from '../js/js-runtime.ts';
import { Symbolicator } from '../js/symbolicator.ts';
import type { Runtime } from '../runtime.ts';
import type { Runtimes } from '../runtimes.ts';
import { MetroApp, type Claim } from './metro-app.ts';
import { appNameOf, deviceKeyOf, findMetro, listAppPages, type MetroInfo, type MetroPage } from './metro-pages.ts';

const SCAN_INTERVAL_MS = 2000;
/** Metro sends no event when an app arrives or changes its page, so a known Metro is asked often. */
const LIST_INTERVAL_MS = 500;
/**
 * Each time that it is asked, Metro prints a long warning about any device that has no page yet. So one that lists
 * nothing is asked after a pause, which grows with the time since an app was last seen or expected.
 */
const emptyListPauseMs = (quietMs: number) => Math.min(750 + quietMs / 30, 5000);
const OPEN_PATIENCE_MS = 5000;
const ANSWER_TIMEOUT_MS = 3000;

/** Two projects can take turns on one port, with the same package on the same device. */
const keyOf = ({ origin, projectRoot }: MetroInfo, page: MetroPage) =>
  `${new URL(origin).port} ${projectRoot} ${deviceKeyOf(page)} ${appNameOf(page)}`;
const deviceNameOf = (page: MetroPage) => page.deviceName ?? 'unknown device';
/** Another server has taken Metro's port. */
const isNotJson = (error: unknown) => error instanceof SyntaxError;

/** Finds Metro servers and keeps every app that they list attached. */
export class Metros extends EventEmitter<{ up: [MetroInfo]; down: [MetroInfo] }> implements AsyncDisposable {
  readonly #stopped = new AbortController();
  readonly #watchedPorts: Set<number>;
  readonly #live = new Map<number, MetroInfo>();
  readonly #apps = new Map<string, MetroApp>();
  /** When each Metro that lists no app was last asked. */
  readonly #foundEmptyAt = new Map<number, number>();
  #appExpectedAt = performance.now();

  constructor(
    config: Config,
    private readonly runtimes: Runtimes,
    private readonly timeline: Timeline,
  ) {
    super();
    this.#watchedPorts = new Set(config.metroPorts);
  }

  start(): void {
    const { signal } = this.#stopped;
    const each = async (ports: number[]) => void (await Promise.all(ports.map((port) => this.#visit(port, 'keep'))));
    repeat(SCAN_INTERVAL_MS, signal, () => each([...this.#watchedPorts].filter((port) => !this.#live.has(port))));
    repeat(LIST_INTERVAL_MS, signal, () => each([...this.#live.keys()].filter((port) => this.#isDue(port))));
  }

  list(): MetroInfo[] {
    return [...this.#live.values()];
  }

  get watchedPorts(): number[] {
    return [...this.#watchedPorts];
  }

  /**
   * Attaches the apps of the Metro on `port` and watches it from now on; undefined when none answers. The claim covers
   * every app on that Metro, so it is `keep` unless the user asked to attach.
   */
  async connect(
    port: number,
    call: Call,
    claim: Claim,
  ): Promise<{ metro: MetroInfo; runtimes: JsRuntime[] } | undefined> {
    this.expectApp();
    const found = await call.race(this.#visit(port, claim, true));
    if (found) this.#watchedPorts.add(port);
    return found;
  }

  /** Says that an app may be about to arrive, so that it is found without delay. */
  expectApp(): void {
    this.#appExpectedAt = performance.now();
  }

  /** Takes our hooks out of an app, which then stays detached until `connect` claims it. */
  async release(runtime: Runtime, reason: string): Promise<void> {
    await [...this.#apps.values()].find((app) => app.runtime === runtime)?.release(reason);
  }

  async [Symbol.asyncDispose](): Promise<void> {
    await Promise.all([...this.#apps.values()].map((app) => app.close('Appglass is stopping')));
    this.#stopped.abort();
  }

  #isDue(port: number): boolean {
    const now = performance.now();
    return now - (this.#foundEmptyAt.get(port) ?? -Infinity) >= emptyListPauseMs(now - this.#appExpectedAt);
  }

  async #visit(
    port: number,
    claim: Claim,
    isAsked = false,
  ): Promise<{ metro: MetroInfo; runtimes: JsRuntime[] } | undefined> {
    using call = new Call(ANSWER_TIMEOUT_MS, this.#stopped.signal);
    const known = this.#live.get(port);
    const metro = known ?? (await findMetro(port, call.signal));
    const pages =
      metro &&
      (await listAppPages(metro, call.signal).catch(ignoring(isConnectionLost, isAborted, isTransient, isNotJson)));
    // A Metro that is busy bundling answers late, and is not down.
    if (!pages && !call.signal.aborted && metro && this.#live.delete(port)) this.emit('down', metro);
    if (!metro || !pages) return undefined;
    // Another project's Metro can take the port between two visits. It shows as an app that is not attached.
    if (known && (isAsked || pages.some((page) => !this.#apps.get(keyOf(known, page))?.runtime.cdp))) {
      const now = await findMetro(port, call.signal);
      if (!now) return undefined;
      if (now.projectRoot !== known.projectRoot) {
        if (this.#live.get(port) === known && this.#live.delete(port)) this.emit('down', known);
        return await this.#visit(port, claim);
      }
    }
    if (!this.#live.has(port)) {
      this.#live.set(port, metro);
      this.expectApp();
      this.emit('up', metro);
    }
    if (pages.length) this.#foundEmptyAt.delete(port);
    else this.#foundEmptyAt.set(port, performance.now());
    const listed = new Map(pages.map((page) => [this.#appFor(port, metro, page, pages), page]));
    for (const app of this.#apps.values())
      if (app.runtime.identity.origin === metro.origin && !listed.has(app)) app.noteUnlisted();
    const opening = Promise.all([...listed].map(([app, page]) => app.follow(metro, page, claim)));
    using patience = new Call(2 * OPEN_PATIENCE_MS);
    if (claim !== 'keep') await patience.within(OPEN_PATIENCE_MS, opening);
    return { metro, runtimes: [...listed.keys()].map(({ runtime }) => runtime) };
  }

  #appFor(port: number, metro: MetroInfo, page: MetroPage, listed: MetroPage[]): MetroApp {
    const key = keyOf(metro, page);
    const knownAs = this.#apps.has(key) ? key : (this.#formerKey(metro, page, listed) ?? key);
    const known = this.#apps.get(knownAs);
    const app = known && this.runtimes.has(known.runtime) ? known : this.#addApp(port, metro, page);
    if (knownAs !== key) this.#apps.delete(knownAs);
    this.#apps.set(key, app);
    return app;
  }

  /** An app can come back under a new device id. It is recognised by its names, unless a second app has the same. */
  #formerKey(metro: MetroInfo, page: MetroPage, listed: MetroPage[]): string | undefined {
    const hasSameNames = ({ identity, projectRoot }: JsRuntime) =>
      identity.origin === metro.origin &&
      projectRoot === metro.projectRoot &&
      identity.appName === appNameOf(page) &&
      identity.deviceName === deviceNameOf(page);
    const [only, ...others] = [...this.#apps].filter(([, app]) => hasSameNames(app.runtime));
    if (!only || others.length) return undefined;
    const [key, app] = only;
    const isStillThere = app.runtime.cdp || listed.some((other) => keyOf(metro, other) === key);
    return isStillThere ? undefined : key;
  }

  #addApp(port: number, { origin, projectRoot }: MetroInfo, page: MetroPage): MetroApp {
    const names = { appName: appNameOf(page), deviceName: deviceNameOf(page) };
    const symbolicator = new Symbolicator(origin, projectRoot);
    const runtime = this.runtimes.add(
      (id) => new JsRuntime({ id, kind: 'react-native', ...names, origin }, this.timeline, symbolicator),
    );
    const app = new MetroApp(runtime, this.#stopped.signal, () => void this.#noticeIfDown(port, runtime));
    runtime.on('changed', () => this.expectApp());
    return app;
  }

  async #noticeIfDown(port: number, runtime: JsRuntime): Promise<void> {
    using call = new Call(ANSWER_TIMEOUT_MS, this.#stopped.signal);
    const isDown = !(await findMetro(port, call.signal)) && !call.signal.aborted;
    if (isDown && runtime.state === 'disconnected')
      runtime.setState('disconnected', `Metro on port ${port} has stopped`);
  }
}
