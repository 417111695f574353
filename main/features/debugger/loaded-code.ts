import { readFile } from 'node:fs/promises';
import path from 'node:path';
import type { Call } from '../../base/call.ts';
import { ToolError } from '../../base/errors.ts';
import { isRequestFailure } from '../../base/expected-errors.ts';
import { ignoring } from '../../base/faults.ts';
import { requestLocal } from '../../base/http.ts';
import type { DebuggerDomain } from '../../runtimes/js/debugging/domain.ts';
import type { Position, Script } from '../../runtimes/js/debugging/scripts.ts';
import { Symbolicator } from '../../runtimes/js/symbolicator.ts';
import type { AppBuild } from '../builds/app-build.ts';
import { moduleAt, readLayout, type BundledModule, type BundleLayout } from '../builds/bundle-layout.ts';
import type { Outline } from './outline.ts';
import type { Engine } from './stop-position.ts';

/** A source file as the app runs it. */
export interface LoadedFile {
  file: string;
  script: Script;
  /** The line of the script on which the module begins, from 0. */
  offset: number;
  outline: Outline;
}

interface Served {
  text: string;
  layout: BundleLayout;
}

/** How long a fetched bundle is kept, so that the files of one piece of work share it. */
const KEEP_SERVED_MS = 5000;

const outdated = (file: string) =>
  new ToolError('not_applied', `The app does not run ${file} as it is on disk, so its lines cannot be placed.`, {
    hint: 'get_bundle_status says why; reload_app brings it up to date.',
  });

const stemOf = (file: string) => path.posix.parse(file).name;

/**
 * Finds a source file in the scripts that an app has loaded. Metro serves and maps only today's files, so each module
 * is checked against the one that was loaded.
 */
export class LoadedCode {
  readonly #layouts = new WeakMap<Script, BundleLayout>();
  readonly #files = new WeakMap<Script, Map<string, LoadedFile>>();
  #served?: { script: Script; lastSave?: number; bundle: Promise<Served | undefined> };

  constructor(
    private readonly build: AppBuild,
    private readonly domain: DebuggerDomain,
    private readonly metro: () => { origin: string; root: string },
    private readonly engine: () => Engine,
  ) {}

  /** Undefined for a file that the app has not loaded. */
  async find(file: string, call: Call): Promise<LoadedFile | undefined> {
    const { scripts } = this.domain;
    const isHotVersion = ({ kind, url }: Script) =>
      kind === 'hot' && url.includes(`/${encodeURIComponent(stemOf(file))}.bundle`);
    // A hot update replaces a module. Of two bundles that hold it, the first counts.
    for (const script of [...scripts.filter(isHotVersion).reverse(), ...scripts.filter(({ kind }) => kind !== 'hot')]) {
      const known = this.#files.get(script)?.get(file);
      if (known) return known;
      const layout = await this.#layoutOf(script, call);
      if (!layout) throw outdated(file);
      const module = layout.get(file);
      if (module) return this.#load(script, module, call);
    }
    return undefined;
  }

  /** The file that a line of a script belongs to. */
  async fileAt(script: Script, { lineNumber }: Position, call: Call): Promise<string | undefined> {
    const layout = await this.#layoutOf(script, call);
    return layout && moduleAt(layout, lineNumber + 1)?.file;
  }

  /** The script as it was loaded. */
  async #layoutOf(script: Script, call: Call): Promise<BundleLayout | undefined> {
    const layout = this.#layouts.get(script) ?? (await this.#readLayout(script, call));
    if (layout) this.#layouts.set(script, layout);
    return layout;
  }

  async #readLayout(script: Script, call: Call): Promise<BundleLayout | undefined> {
    // At the start of a run, the run before it knows the same files.
    const lastSave = () => this.build.run?.lastSave() ?? 0;
    if (script.kind === 'hot' || lastSave() <= (script.loadedAt ?? -1))
      return (await this.#serve(script, call))?.layout;
    const run = await this.build.presentRun(call);
    if (run && lastSave() <= run.loadedAt) return (await this.#serve(script, call))?.layout;
    return run && script.kind === 'main' ? call.race(run.layout) : undefined;
  }

  async #load(script: Script, loaded: BundledModule, call: Call): Promise<LoadedFile> {
    const { file } = loaded;
    const { origin, root } = this.metro();
    const served = await this.#serve(script, call);
    const today = served?.layout.get(file);
    const source = await readFile(path.resolve(root, file), 'utf8').catch(ignoring('ENOENT'));
    if (!served || today?.hash !== loaded.hash || source === undefined) throw outdated(file);
    const compiled = served.text.split('\n', today.lastLine).slice(today.firstLine - 1);
    const map = async (positions: Position[]) => {
      const frames = positions.map(({ lineNumber, columnNumber: column }) => {
        return { name: '', file: script.url, line: today.firstLine + lineNumber, column };
      });
      const mapped = await new Symbolicator(origin, root).map(frames, call);
      return mapped.map((frame) =>
        frame.mapped ? { lineNumber: frame.line - 1, columnNumber: frame.column } : undefined,
      );
    };
    const { Outline } = await import('./outline.ts');
    const found = {
      file,
      script,
      offset: loaded.firstLine - 1,
      outline: await Outline.read(compiled.join('\n'), source, this.engine(), map),
    };
    this.#files.set(script, (this.#files.get(script) ?? new Map<string, LoadedFile>()).set(file, found));
    return found;
  }

  /** What Metro would send for a script now. */
  async #serve(script: Script, call: Call): Promise<Served | undefined> {
    const lastSave = this.build.run?.lastSave();
    if (this.#served?.script !== script || this.#served.lastSave !== lastSave) {
      // A request that overtakes a save would keep that save from the app. A hot module is built apart, and does not.
      if (script.kind !== 'hot' && (await this.build.errorOnDisk(call))) return undefined;
      const served = (this.#served = { script, lastSave, bundle: this.#fetch(script, call) });
      setTimeout(() => this.#served === served && (this.#served = undefined), KEEP_SERVED_MS).unref();
    }
    return call.race(this.#served.bundle);
  }

  async #fetch({ url }: Script, { signal }: Call): Promise<Served | undefined> {
    // The app's own address for Metro, such as 10.0.2.2, means nothing here.
    const { pathname, search } = new URL(url);
    const response = await requestLocal(this.metro().origin + pathname + search, { signal }).catch(
      ignoring(isRequestFailure),
    );
    return response?.status === 200 ? { text: response.body, layout: readLayout(response.body) } : undefined;
  }
}
