import { EventEmitter } from 'node:events';
import type { BuildError, FileVerdict, Freshness } from '../../../shared/dashboard/builds.ts';
import { CUT_OFF_TOPIC, UPDATE_TOPIC, type HotUpdate, type RunningBundle } from '../../../shared/probe/builds.ts';
import type { BuildEvent } from '../../../shared/timeline/build.ts';
import { Call } from '../../base/call.ts';
import { isTransient } from '../../base/errors.ts';
import { ignoring } from '../../base/faults.ts';
import type { DebuggerCapability } from '../../runtimes/capabilities.ts';
import type { Probe } from '../../runtimes/js/probe.ts';
import type { Symbolicator } from '../../runtimes/js/symbolicator.ts';
import type { Runtime } from '../../runtimes/runtime.ts';
import type { Timeline } from '../../timeline/timeline.ts';
import { assess, type BuildState } from './assess.ts';
import { errorHeadline, toBuildError } from './build-error.ts';
import { guardEdits, teachOwnLines } from './edit-guard.ts';
import { Run } from './run.ts';
import { ServedBundle } from './served-bundle.ts';

const BOOT_TIMEOUT_MS = 600_000;
const COMPILE_WAIT_MS = 8000;
const LAYOUT_WAIT_MS = 8000;

const EVENTS: Partial<Record<HotUpdate['outcome'], Pick<BuildEvent, 'status' | 'ok'>>> = {
  applied: { status: 'Fast Refresh', ok: true },
  reloading: { status: 'full reload', ok: true },
  held: { status: 'not applied', ok: false },
  threw: { status: 'threw', ok: false },
};

/** Follows the code of one app across its runs: what it loaded, what was sent to it since, and what is on disk. */
export class AppBuild extends EventEmitter<{ changed: [] }> {
  run?: Run;
  error?: BuildError;
  /** When Metro was last seen to start. */
  metroSince = Infinity;
  #errorAt = 0;
  /** When Metro last reacted to a save. */
  #lastUpdateAt = 0;
  #previous?: Run;
  #firstLoadedAt?: number;
  /** Settles once the present run is known; the run before it says nothing about it. */
  #joining?: Promise<void>;
  #isJoining = false;
  #teaching?: Promise<void>;
  readonly #served: ServedBundle;

  constructor(
    readonly runtime: Runtime,
    private readonly js: DebuggerCapability,
    private readonly timeline: Timeline,
    private readonly stopped: AbortSignal,
  ) {
    super();
    this.setMaxListeners(0);
    this.#served = new ServedBundle(this, stopped);
    js.hooks.on('probe', (probe, isNewRun) => {
      this.#isJoining = true;
      // A context that ends before it has booted is followed by another, or by a disconnection.
      const joining: Promise<void> = (this.#joining = this.#join(probe, isNewRun)
        .catch(ignoring(isTransient))
        .then(() => {
          if (this.#joining === joining) this.#isJoining = false;
          this.emit('changed');
        }));
    });
    runtime.on('changed', () => {
      if (runtime.state !== 'connected' && runtime.state !== 'connecting') this.#served.invalidate();
      this.emit('changed');
    });
  }

  /** Absent when Metro does not serve the app. */
  get symbolicator(): Symbolicator | undefined {
    return this.js.symbolicator;
  }

  get notice(): string | undefined {
    if (this.error)
      return `build error in ${errorHeadline(this.error)}. The app does not run what is on disk; see get_bundle_status.`;
    return this.staleNotice;
  }

  /** A build error is named first, so this is unset while there is one. */
  get staleNotice(): string | undefined {
    return !this.error && this.run?.isCutOff && this.runtime.state === 'connected' && !this.#isJoining
      ? 'staleBundle: Metro restarted or lost track of this app, so edits no longer reach it. Call reload_app.'
      : undefined;
  }

  /** Resolves once the probe can tell the app's components from a library's, or has had its time to learn. */
  async inspectable(call: Call): Promise<void> {
    await this.runtime.connected(call);
    await call.within(
      LAYOUT_WAIT_MS,
      Promise.resolve(this.#joining).then(() => this.#teaching),
    );
  }

  /** The present run, which is known a moment after the app has started. Undefined if that takes too long. */
  async presentRun(call: Call): Promise<Run | undefined> {
    if (this.#isJoining) await call.within(LAYOUT_WAIT_MS, Promise.resolve(this.#joining));
    return this.#isJoining ? undefined : this.run;
  }

  cutOff(): void {
    if (!this.run || this.run.isCutOff) return;
    this.run.cutOffAt = Date.now();
    this.#served.invalidate();
    this.#announce({ status: 'stale', ok: false, detail: 'the app lost Metro; it needs a reload' });
  }

  /** Asks Metro whether the app's bundle compiles. */
  async compile(call: Call): Promise<void> {
    const { run, symbolicator } = this;
    const askedAt = Date.now();
    const served =
      run && symbolicator && (await call.within(COMPILE_WAIT_MS, this.#served.read(run, symbolicator, call)));
    if (served?.layout ?? served?.error) this.#setError(served.error, askedAt);
  }

  /** Lets a save that is on its way arrive, and gives the error that a reload would meet. It costs nothing when all is well. */
  async errorOnDisk(call: Call): Promise<BuildError | undefined> {
    const { symbolicator } = this;
    if (this.run && symbolicator) await this.#served.awaitSave(this.run, symbolicator, call);
    if (this.error) await this.compile(call);
    return this.error;
  }

  /** Waits up to `waitMs` for `isDone`, which by default means that no edit is on its way. */
  async freshness(
    call: Call,
    waitMs: number,
    isDone = (files: FileVerdict[]) => !files.some(({ state }) => state === 'pending'),
  ): Promise<Freshness> {
    const deadline = Date.now() + waitMs;
    if (this.runtime.state === 'connected' && this.#joining) await call.within(waitMs, this.#joining);
    for (;;) {
      let hasChanged = false;
      const onChange = () => (hasChanged = true);
      this.on('changed', onChange);
      try {
        const freshness = await this.#assess(call);
        if (isDone(freshness.files) || Date.now() >= deadline) return await this.#confirm(freshness, call);
        // A save that Metro ignores sends no event, and turns from pending to missed with time alone.
        await call.until(this, 'changed', () => hasChanged, Math.min(deadline - Date.now(), 500));
      } finally {
        this.off('changed', onChange);
      }
    }
  }

  /** An error shows in the app's own updates. Where those are missing, Metro is asked. */
  async #confirm(freshness: Freshness, call: Call): Promise<Freshness> {
    const { run, error } = this;
    const hearsUpdates =
      this.runtime.state === 'connected' && run?.isCutOff === false && run.watchedSince !== undefined;
    const isUnexplained = freshness.files.some(
      ({ file, state }) =>
        run?.files.has(file) && (state === 'missed' || state === 'unknown' || (state === 'pending' && !hearsUpdates)),
    );
    if (error ? hearsUpdates && run.isFailing : !isUnexplained) return freshness;
    await this.compile(call);
    return this.#assess(call);
  }

  async #assess(call: Call): Promise<Freshness> {
    const { run, error } = this;
    if (run?.root) return assess(run.root, () => this.#state(this.run ?? run), call);
    const note = run ? 'Metro did not say where the project is.' : 'The app has not run a bundle from Metro.';
    return { error, files: [], notes: [note] };
  }

  #state(run: Run): BuildState {
    const { state, reason, isBusy } = this.runtime;
    return {
      run,
      isBusy,
      previous: this.#previous,
      since: this.#firstLoadedAt ?? run.loadedAt,
      error: this.error,
      errorAt: this.#errorAt,
      isReloading: state === 'connecting' || (state === 'connected' && this.#isJoining),
      silence: state === 'connected' ? undefined : `the app is ${state}${reason ? ` (${reason})` : ''}`,
      isMetroWatching: this.#lastUpdateAt >= this.metroSince,
      metroSince: this.metroSince,
    };
  }

  async #join(probe: Probe, isNewRun: boolean): Promise<void> {
    using call = new Call(BOOT_TIMEOUT_MS, probe.signal);
    const { symbolicator } = this;
    if (isNewRun && symbolicator) symbolicator.guard = undefined;
    await probe.call('booted', [], call);
    const bundle = await probe.call('readBundle', [], call);
    if (!bundle) return;
    const run = (!isNewRun && this.run) || this.#beginRun(bundle);
    run.watchedSince ??= bundle.watchedMs === undefined ? undefined : Date.now() - bundle.watchedMs;
    for (const file of bundle.files) run.files.add(file);
    for (const update of bundle.updates) this.#onUpdate(run, update);
    if (bundle.isCutOff) this.cutOff();
    probe.reports.on(UPDATE_TOPIC, (update) => {
      for (const file of update.bundled ?? []) run.files.add(file);
      this.#onUpdate(run, update);
    });
    probe.reports.on(CUT_OFF_TOPIC, () => this.cutOff());
    if (!this.symbolicator || this.symbolicator.guard) return;
    this.symbolicator.guard = guardEdits(run, this.#served, this.symbolicator);
    run.layout = this.#readLoadedLayout(run).catch(ignoring(isTransient, () => this.stopped.aborted));
    this.#teaching = teachOwnLines(run, probe).catch(ignoring(isTransient));
  }

  #beginRun(bundle: RunningBundle): Run {
    this.#previous = this.run;
    const run = (this.run = new Run(bundle, this.symbolicator?.projectRoot));
    this.#firstLoadedAt ??= run.loadedAt;
    this.error = undefined;
    this.#announce({ status: 'loaded', ok: true });
    return run;
  }

  /** What Metro serves is what the app loaded only for as long as nothing has been edited. */
  async #readLoadedLayout(run: Run) {
    using call = new Call(BOOT_TIMEOUT_MS, this.stopped);
    const { symbolicator } = this;
    const served = symbolicator && !run.isEdited() ? await this.#served.read(run, symbolicator, call) : undefined;
    run.builtAt = served?.builtAt ?? 0;
    return run.isEdited() ? undefined : served?.layout;
  }

  #onUpdate(run: Run, update: HotUpdate): void {
    if (run.updates.get(update.id)?.outcome === update.outcome) return;
    const { outcome, files, detail, error, startedAt } = run.record(update);
    if (outcome === 'unseen') {
      this.#served.invalidate();
      return void this.emit('changed');
    }
    if (!update.isInitial) this.#lastUpdateAt = Math.max(this.#lastUpdateAt, startedAt);
    if (files.length) this.#served.invalidate();
    if (error) this.#setError(toBuildError(error, run.root), startedAt);
    else if (outcome !== 'compiling' && outcome !== 'failed') this.#setError(undefined, startedAt);
    const event = EVENTS[outcome];
    if (event && files.length) this.#announce({ ...event, files, detail });
    else this.emit('changed');
  }

  #setError(error: BuildError | undefined, builtAt: number): void {
    this.#errorAt = builtAt;
    const isSame = JSON.stringify(error) === JSON.stringify(this.error);
    this.error = error;
    if (isSame) return;
    this.#announce(
      error
        ? { status: 'build error', ok: false, files: error.file ? [error.file] : [], detail: errorHeadline(error) }
        : { status: 'compiled', ok: true },
    );
  }

  #announce(event: BuildEvent): void {
    this.timeline.add('build', { ...event, ...this.runtime.runStamp });
    this.emit('changed');
  }
}
