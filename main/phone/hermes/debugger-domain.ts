import type { Debugger, Session } from 'node:inspector';
import type { BreakpointPlace } from '../run/protocol.ts';
import { invalidRequest, serverError } from './cdp-error.ts';
import { surrogateProblem } from './compile.ts';

interface Surroundings {
  v8: Session;
  contextId: number;
  send(sessionId: string, message: object): void;
  /** Keeps the thread where it is, serving debuggers, until `isOver` says so. */
  stayPaused(isOver: () => boolean): void;
  sharesBreakpoints: boolean;
}

interface Breakpoint {
  sessionId: string;
  id: string;
  place: BreakpointPlace;
  /** One for each script that it has bound in. */
  v8Ids: string[];
}

/** How many lines above a position the statement that holds it is looked for. */
const STATEMENT_LINES = 30;

/** The Debugger domain of all sessions, on one session with V8: breakpoints by URL, pausing, stepping and evaluating in a frame. */
export class DebuggerDomain {
  /** The sessions that have the domain on, and whether each is still told of new scripts. */
  readonly #sessions = new Map<string, { seesScripts: boolean }>();
  readonly #scripts = new Map<string, { url: string }>();
  #breakpoints: Breakpoint[] = [];
  #pause?: object;
  /** V8's ids of the paused frames. Hermes numbers them. */
  #frameIds: string[] = [];
  #hasStarted = false;

  constructor(private readonly around: Surroundings) {}

  enable(sessionId: string): void {
    if (this.#sessions.has(sessionId)) return;
    this.#start();
    this.#sessions.set(sessionId, { seesScripts: true });
    for (const params of this.#scripts.values())
      this.around.send(sessionId, { method: 'Debugger.scriptParsed', params });
    if (this.#pause) this.around.send(sessionId, { method: 'Debugger.paused', params: this.#pause });
  }

  /** Also called for a session that closes without ever having enabled the domain. */
  disable(sessionId: string): void {
    const { sharesBreakpoints } = this.around;
    this.#sessions.delete(sessionId);
    this.#remove((breakpoint) => sharesBreakpoints || breakpoint.sessionId === sessionId);
    if (sharesBreakpoints) for (const session of this.#sessions.values()) session.seesScripts = false;
    if (!this.#sessions.size) this.#pause = undefined;
  }

  setBreakpoint(sessionId: string, id: string, { url, lineNumber, columnNumber, condition }: BreakpointPlace): object {
    this.#needEnabled(sessionId);
    if (url === undefined) throw invalidRequest('URL required; regex unsupported');
    // A condition that does not compile counts as false, and is never reported.
    const place = { url, lineNumber, columnNumber, condition: surrogateProblem(condition ?? '') ? 'false' : condition };
    const breakpoint = { sessionId, id, place, v8Ids: [] };
    this.#breakpoints.push(breakpoint);
    const scripts = [...this.#scripts].filter(([, script]) => script.url === url);
    return { breakpointId: id, locations: scripts.flatMap(([scriptId]) => this.#bind(breakpoint, scriptId) ?? []) };
  }

  removeBreakpoint(sessionId: string, id: string): void {
    this.#needEnabled(sessionId);
    this.#remove((breakpoint) => breakpoint.sessionId === sessionId && breakpoint.id === id);
  }

  /** Resumes or steps. */
  move(sessionId: string, method: string): void {
    this.#needPaused(sessionId);
    if (method !== 'Debugger.resume') this.around.v8.post(method);
    this.#pause = undefined;
  }

  /** The result comes by value. */
  evaluate(sessionId: string, { callFrameId, expression }: Record<string, unknown>): object {
    this.#needPaused(sessionId);
    const problem = surrogateProblem(String(expression));
    if (problem) return { result: { type: '' }, exceptionDetails: { text: `Compiling JS failed: ${problem}` } };
    const request = { callFrameId: this.#frameIds[Number(callFrameId)], expression, returnByValue: true };
    const outcome = this.#askV8<object>('Debugger.evaluateOnCallFrame', request);
    if (outcome instanceof Error) throw serverError(outcome.message);
    return outcome;
  }

  /**
   * V8 would move on to the next code. Hermes takes the nearest place before the column, or else the line's first, and
   * binds nowhere on a line with no code. A place takes one breakpoint, across all sessions.
   */
  #bind({ place, v8Ids }: Breakpoint, scriptId: string): Debugger.Location | undefined {
    const { lineNumber, columnNumber = 0, condition } = place;
    const stopsFrom = (firstLine: number) => {
      const range = {
        start: { scriptId, lineNumber: firstLine, columnNumber: 0 },
        end: { scriptId, lineNumber: lineNumber + 1, columnNumber: 0 },
      };
      const found = this.#askV8<Debugger.GetPossibleBreakpointsReturnType>('Debugger.getPossibleBreakpoints', range);
      return found instanceof Error ? [] : found.locations;
    };
    const onLine = stopsFrom(lineNumber);
    const location =
      onLine.findLast((stop) => (stop.columnNumber ?? 0) <= columnNumber) ??
      onLine[0] ??
      // Hermes can stop at any variable, and V8 only at the statement that reads it.
      (columnNumber ? stopsFrom(Math.max(0, lineNumber - STATEMENT_LINES)).at(-1) : undefined);
    const set =
      location && this.#askV8<Debugger.SetBreakpointReturnType>('Debugger.setBreakpoint', { location, condition });
    if (!set || set instanceof Error) return undefined;
    v8Ids.push(set.breakpointId);
    return set.actualLocation;
  }

  /** A session on V8's own thread answers before `post` returns. */
  #askV8<Result>(method: string, params: object): Result | Error {
    let outcome: Result | Error = new Error(`${method} was not answered`);
    this.around.v8.post(method, params, (error, result) => (outcome = error ?? (result as Result)));
    return outcome;
  }

  #needPaused(sessionId: string): void {
    this.#needEnabled(sessionId);
    if (!this.#pause) throw invalidRequest('Debugger is not paused');
  }

  #needEnabled(sessionId: string): void {
    if (!this.#sessions.has(sessionId)) throw invalidRequest('Debugger domain not enabled');
  }

  #remove(matches: (breakpoint: Breakpoint) => boolean): void {
    for (const v8Id of this.#breakpoints.filter(matches).flatMap(({ v8Ids }) => v8Ids))
      this.around.v8.post('Debugger.removeBreakpoint', { breakpointId: v8Id });
    this.#breakpoints = this.#breakpoints.filter((breakpoint) => !matches(breakpoint));
  }

  /** V8's debugger slows the app, so it starts with the first session that wants it. */
  #start(): void {
    if (this.#hasStarted) return;
    this.#hasStarted = true;
    const { v8 } = this.around;
    v8.on('Debugger.scriptParsed', ({ params }) => this.#onScript(params));
    v8.on('Debugger.paused', ({ params }) => this.#onPaused(params));
    v8.post('Debugger.enable');
    // A step passes over the phone's own code, as it does over a device's native code.
    v8.post('Debugger.setBlackboxPatterns', { patterns: ['^(file|node):'] });
  }

  #onScript({ scriptId, url, sourceMapURL, executionContextAuxData }: Debugger.ScriptParsedEventDataType): void {
    // The default context is the phone's own.
    if ((executionContextAuxData as { isDefault?: boolean } | undefined)?.isDefault !== false) return;
    const extent = { startLine: 0, startColumn: 0, endLine: 0, endColumn: 0, hash: '' };
    const params = {
      scriptId,
      url,
      sourceMapURL: sourceMapURL || undefined,
      executionContextId: this.around.contextId,
      ...extent,
    };
    this.#scripts.set(scriptId, params);
    for (const [sessionId, { seesScripts }] of this.#sessions)
      if (seesScripts) this.around.send(sessionId, { method: 'Debugger.scriptParsed', params });
    for (const breakpoint of this.#breakpoints.filter(({ place }) => place.url === url)) {
      const resolved = { breakpointId: breakpoint.id, location: this.#bind(breakpoint, scriptId) };
      if (resolved.location)
        this.around.send(breakpoint.sessionId, { method: 'Debugger.breakpointResolved', params: resolved });
    }
  }

  /** V8 goes on when this returns. Hermes names neither the breakpoint nor the frames' URLs. */
  #onPaused(pause: Debugger.PausedEventDataType): void {
    if (!this.#sessions.size) return;
    const frames = pause.callFrames.filter(({ location }) => this.#scripts.has(location.scriptId));
    this.#frameIds = frames.map(({ callFrameId }) => callFrameId);
    const callFrames = frames.map(({ functionName, location }, index) => ({
      callFrameId: String(index),
      functionName,
      location,
      url: '',
      scopeChain: [],
      this: { type: 'undefined' },
    }));
    this.#pause = { reason: 'other', callFrames };
    this.#tellAll('Debugger.paused', this.#pause);
    this.around.stayPaused(() => !this.#pause);
    this.#tellAll('Debugger.resumed', {});
  }

  #tellAll(method: string, params: object): void {
    for (const sessionId of this.#sessions.keys()) this.around.send(sessionId, { method, params });
  }
}
