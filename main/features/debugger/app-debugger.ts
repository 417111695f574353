import { existsSync } from 'node:fs';
import path from 'node:path';
import type { Call } from '../../base/call.ts';
import { ToolError } from '../../base/errors.ts';
import { nearest } from '../../base/text.ts';
import type { DebuggerCapability } from '../../runtimes/capabilities.ts';
import type { Runtime } from '../../runtimes/runtime.ts';
import type { Timeline } from '../../timeline/timeline.ts';
import type { Vault } from '../../vault/vault.ts';
import type { AppBuild } from '../builds/app-build.ts';
import { LoadedCode, type LoadedFile } from './loaded-code.ts';
import { Pauses } from './pauses.ts';
import type { Point } from './point.ts';
import { Points } from './points.ts';
import type { Engine } from './stop-position.ts';

const EDIT_WAIT_MS = 10_000;
const MAX_POINTS = 50;

export type NewPoint = Pick<Point, 'id' | 'kind' | 'file' | 'line' | 'times' | 'pauseMs'> & {
  condition?: string;
  expressions?: string[];
};

/** The debugger of one JavaScript app. It sends the app nothing until it is used. */
export class AppDebugger {
  readonly code: LoadedCode;
  readonly points: Points;
  readonly pauses: Pauses;

  constructor(
    readonly runtime: Runtime,
    readonly js: DebuggerCapability,
    readonly build: AppBuild,
    { vault, timeline }: { vault: Vault; timeline: Timeline },
  ) {
    // A run that is paused at its start has not named its engine yet, but the run before it has.
    let engine: Engine = 'other';
    js.hooks.on('probe', ({ greeting }) => (engine = greeting?.engine ?? engine));
    const code = (this.code = new LoadedCode(
      build,
      js.domain,
      () => this.metro,
      () => engine,
    ));
    const points = (this.points = new Points(runtime, js, code));
    const pauses = (this.pauses = new Pauses(runtime, js, { code, points, vault }));
    timeline.on('entry', ({ kind, app }) => kind === 'build' && app === runtime.identity.id && points.retry());
    js.domain.use({
      isActive: () => points.isActive,
      startScript: () => (points.isActive ? points.startScript() : undefined),
      places: (call) => points.places(call),
      claim: (pause, stop) => pauses.claim(pause, stop),
    });
  }

  get metro(): { origin: string; root: string } {
    const { metroOrigin: origin, projectRoot: root } = this.js.symbolicator ?? {};
    if (origin && root) return { origin, root };
    throw new ToolError(
      'unsupported',
      'Source lines can be placed only in an app that Metro serves from this machine.',
      {
        hint: 'Use execute_in_app and get_logs instead.',
      },
    );
  }

  /** A path as Metro names its module. */
  fileOf(given: string): string {
    const { root } = this.metro;
    return path.relative(root, path.resolve(root, given.replaceAll('\\', '/'))).replaceAll('\\', '/');
  }

  /** Waits for edits that are on their way, and switches the Debugger domain on until the result is disposed. */
  async prepare(files: string[], call: Call): Promise<Disposable> {
    // A paused app takes no edits, and answers nothing.
    if (!this.pauses.description) await this.js.check(call);
    const waitMs = this.pauses.description ? 0 : EDIT_WAIT_MS;
    const behind = (await this.build.freshness(call, waitMs)).files.find(
      ({ file, state }) => files.includes(file) && (state === 'failed' || state === 'missed' || state === 'pending'),
    );
    if (behind)
      throw new ToolError('not_applied', `The app does not run ${behind.file} as it is on disk: ${behind.reason}`, {
        hint: 'get_bundle_status has the details; reload_app brings it up to date.',
      });
    return this.points.hold(call);
  }

  /** Resolves once the app's debugger has bound it. */
  async add({ condition, expressions, ...asked }: NewPoint, call: Call): Promise<Point> {
    const file = this.fileOf(asked.file);
    if (this.points.list(asked.kind).filter(({ endedBecause }) => !endedBecause).length >= MAX_POINTS)
      throw new ToolError('bad_arguments', `The app has ${MAX_POINTS} ${asked.kind}s, which is the limit.`, {
        hint: `Take some out: ${asked.kind} {action: "remove"}.`,
      });
    const lower = async (text: string) => ({ text, lowered: await this.js.lower(text, call) });
    const code = {
      condition: condition === undefined ? undefined : await lower(condition),
      expressions: expressions && (await Promise.all(expressions.map(lower))),
    };
    using _prepared = await this.prepare([file], call);
    const loaded = (await this.code.find(file, call)) ?? this.#refuseFile(file);
    if (!loaded.outline.spotsOn(asked.line).length)
      throw cannotBind(loaded, asked.line, 'No statement or call begins on');
    const point: Point = { ...asked, ...code, file, source: loaded.outline.source, statement: 0, hits: 0 };
    try {
      await call.race(this.points.add([point]));
      if (point.hits || this.points.isBound(point)) return point;
      if (point.waitsBecause)
        throw new ToolError('cannot_bind', `The ${point.kind} was not set: ${point.waitsBecause}.`, {
          hint: 'Try again, with less code.',
        });
      throw cannotBind(loaded, asked.line, 'The debugger cannot stop, or another debugger has a breakpoint, at');
    } catch (error) {
      void this.points.remove([point]);
      throw error;
    }
  }

  #refuseFile(file: string): never {
    if (existsSync(path.resolve(this.metro.root, file)))
      throw new ToolError('not_found', `The app has not loaded ${file}.`, {
        hint: 'If it is imported lazily, open its screen first. Otherwise nothing imports it.',
      });
    const similar = nearest(file, this.build.run?.files ?? []);
    throw new ToolError('no_file', `The project has no file ${file}.`, {
      hint: `Give a path from ${this.metro.root}${similar.length ? `, such as ${similar.join(', ')}` : ''}.`,
    });
  }
}

function cannotBind({ file, outline }: LoadedFile, line: number, why: string): ToolError {
  const near = outline.linesNear(line);
  return new ToolError('cannot_bind', `${why} ${file}:${line}.`, {
    hint: near.length
      ? `The nearest line that can bind is ${near.join(', then ')}.`
      : 'This file has no code that runs.',
  });
}
