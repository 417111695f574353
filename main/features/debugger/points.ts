import { HIT_TOPIC, type Hit } from '../../../shared/probe/debugger.ts';
import { LAPSED_TOPIC } from '../../../shared/probe/lifecycle.ts';
import type { Call } from '../../base/call.ts';
import { hasCode, isTransient, messageOf } from '../../base/errors.ts';
import { ignoring } from '../../base/faults.ts';
import { plural } from '../../base/text.ts';
import type { DebuggerCapability } from '../../runtimes/capabilities.ts';
import type { Place } from '../../runtimes/js/debugging/breakpoint-set.ts';
import { fitsFrame } from '../../runtimes/js/debugging/frame-code.ts';
import { compare } from '../../runtimes/js/debugging/scripts.ts';
import { escapeForHermes } from '../../runtimes/js/js-thread.ts';
import { callExpression, readProbeSource, type Probe } from '../../runtimes/js/probe.ts';
import type { Runtime } from '../../runtimes/runtime.ts';
import { followLine } from './follow-line.ts';
import type { LoadedCode, LoadedFile } from './loaded-code.ts';
import { conditionOf, type Point } from './point.ts';

/** One app's points. They are kept by source line, and placed again whenever the app loads code. */
export class Points {
  #all: Point[] = [];
  /** Pieces of work that need the app's scripts, and so its Debugger domain. */
  #holds = 0;
  #wasActive = false;
  readonly #spent = new Set<string>();

  constructor(
    private readonly runtime: Runtime,
    private readonly js: DebuggerCapability,
    private readonly code: LoadedCode,
  ) {
    const follow = (probe: Probe) => {
      probe.reports.off(HIT_TOPIC, this.#onHit).on(HIT_TOPIC, this.#onHit);
      probe.reports.off(LAPSED_TOPIC, this.#remind).on(LAPSED_TOPIC, this.#remind);
    };
    js.hooks.on('context', follow).on('probe', follow).on('probe', this.#remind);
  }

  get isActive(): boolean {
    return this.#holds > 0 || this.#standing().length > 0;
  }

  list(kind: Point['kind']): Point[] {
    return this.#all.filter((point) => point.kind === kind);
  }

  get(id: string): Point | undefined {
    return this.#all.find((point) => point.id === id);
  }

  /** Keeps the Debugger domain on until the result is disposed. */
  async hold(call: Call): Promise<Disposable> {
    this.#holds++;
    const release = () => {
      this.#holds--;
      void this.#update();
    };
    try {
      await call.race(this.#update());
    } catch (error) {
      release();
      throw error;
    }
    return { [Symbol.dispose]: release };
  }

  add(points: Point[]): Promise<void> {
    this.#all = [...this.#all, ...points];
    return this.#update();
  }

  remove(points: Point[]): Promise<void> {
    this.#all = this.#all.filter((point) => !points.includes(point));
    return this.#update();
  }

  /** Whether the app's debugger has put a point on the code that was meant, in the version of it that runs. */
  isBound({ placed }: Point): boolean {
    if (!placed) return false;
    const { loaded, spot, place } = placed;
    return this.js.domain.bindingsOf(place).some(({ scriptId, lineNumber = -1, columnNumber = 0 }) => {
      const at = { lineNumber: lineNumber - loaded.offset, columnNumber };
      return scriptId === loaded.script.id && compare(spot.from, at) <= 0 && compare(at, spot.to) <= 0;
    });
  }

  /** Tries again to place those whose code could not be found. */
  retry(): void {
    if (this.#standing().some(({ waitsBecause }) => waitsBecause)) void this.#update();
  }

  /** A condition needs the probe, from the app's first line. */
  startScript(): string {
    const probe = this.runtime.identity.kind === 'web' ? '' : readProbeSource();
    return escapeForHermes(probe + callExpression('preload', 'stopAtUpdates', [true]));
  }

  /** A place takes one breakpoint, so points that share it share a condition. */
  async places(call: Call): Promise<Place[]> {
    const places = new Map<string, Place>();
    for (const point of this.#standing()) {
      const loaded = await this.#findCode(point, call);
      const spot = loaded && this.#follow(point, loaded);
      if (!loaded || !spot?.at) {
        point.placed = undefined;
        continue;
      }
      const at = { url: loaded.script.url, ...spot.at, lineNumber: spot.at.lineNumber + loaded.offset };
      const place: Place = places.get(JSON.stringify(at)) ?? at;
      const condition = [place.condition, await conditionOf(point, loaded, spot)].filter(Boolean).join('|');
      point.placed = fitsFrame(condition) ? { place, loaded, spot } : undefined;
      if (point.placed) places.set(JSON.stringify(at), Object.assign(place, { condition }));
      else point.waitsBecause = 'the expressions and conditions on its line are too long together';
    }
    return [...places.values()];
  }

  /** Ends points that the app keeps passing after their last report, which may still be on its way. */
  async endSpent(ids: string[]): Promise<void> {
    for (const id of ids) this.#spent.add(id);
    await this.#update();
  }

  #standing(): Point[] {
    return this.#all.filter(({ id, endedBecause }) => !endedBecause && !this.#spent.has(id));
  }

  async #findCode(point: Point, call: Call): Promise<LoadedFile | undefined> {
    try {
      const loaded = await this.code.find(point.file, call);
      point.waitsBecause = loaded ? undefined : 'the app has not loaded its file';
      return loaded;
    } catch (error) {
      if (!hasCode(error, 'not_applied')) throw error;
      point.waitsBecause = messageOf(error);
      return undefined;
    }
  }

  #follow(point: Point, { outline }: LoadedFile) {
    const line = outline.source === point.source ? point.line : followLine(point.source, outline.source, point.line);
    const spot = line === undefined ? undefined : outline.spotsOn(line)[point.statement];
    if (line && spot) Object.assign(point, { line, source: outline.source });
    else this.#end(point, 'an edit removed its line');
    return spot;
  }

  #onHit = ({ id, values, isGivenUp }: Hit): void => {
    const point = this.get(id);
    if (!point || point.endedBecause) return;
    if (isGivenUp) return this.#end(point, 'its condition was false so often that it slowed the app');
    point.hits++;
    if (point.kind === 'logpoint')
      this.runtime.log({ level: 'log', message: `${id} ${point.file}:${point.line} ${values ?? ''}` });
    if (point.hits >= point.times) this.#end(point, `it reached its limit of ${plural(point.times, 'hit')}`);
  };

  #end(point: Point, reason: string): void {
    point.endedBecause = reason;
    // Those of a coverage run come out together at its end.
    if (point.kind === 'coverage') return;
    this.runtime.log({ level: 'info', message: `${point.kind} ${point.id} has ended: ${reason}` });
    void this.#update();
  }

  #update(): Promise<void> {
    if (this.#wasActive !== this.isActive) this.#tellProbe();
    this.#wasActive = this.isActive;
    return this.js.domain.update();
  }

  #remind = (): void => void (this.isActive && this.#tellProbe());

  #tellProbe(): void {
    this.js.probe?.callWhenFree('stopAtUpdates', [this.isActive]).catch(ignoring(isTransient));
  }
}
