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

/** The Debugger domain of all sessions, on one session with V8: breakpoints by URL, pausing and resuming. */
export class DebuggerDomain {
  /** The sessions that have the domain on, and whether each is still told of new scripts. */
  readonly #sessions = new Map<string, { seesScripts: boolean }>();
  readonly #scripts = new Map<string, object>();
  #breakpoints: { sessionId: string; id: string; v8Id: string }[] = [];
  #pause?: object;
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
    let outcome: Error | Debugger.SetBreakpointByUrlReturnType | undefined;
    // A session on V8's own thread answers before `post` returns.
    this.around.v8.post(
      'Debugger.setBreakpointByUrl',
      place,
      (error, result) => (outcome = error ?? (result as Debugger.SetBreakpointByUrlReturnType)),
    );
    if (!outcome || outcome instanceof Error) throw serverError(outcome?.message ?? 'Breakpoint creation failed');
    this.#breakpoints.push({ sessionId, id, v8Id: outcome.breakpointId });
    return { breakpointId: id, locations: outcome.locations };
  }

  removeBreakpoint(sessionId: string, id: string): void {
    this.#needEnabled(sessionId);
    this.#remove((breakpoint) => breakpoint.sessionId === sessionId && breakpoint.id === id);
  }

  resume(sessionId: string): void {
    this.#needEnabled(sessionId);
    if (!this.#pause) throw invalidRequest('Debugger is not paused');
    this.#pause = undefined;
  }

  #needEnabled(sessionId: string): void {
    if (!this.#sessions.has(sessionId)) throw invalidRequest('Debugger domain not enabled');
  }

  #remove(matches: (breakpoint: { sessionId: string; id: string }) => boolean): void {
    for (const { v8Id } of this.#breakpoints.filter(matches))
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
  }

  /** V8 goes on when this returns. Hermes names neither the breakpoint nor the frames' URLs. */
  #onPaused(pause: Debugger.PausedEventDataType): void {
    if (!this.#sessions.size) return;
    const callFrames = pause.callFrames
      .filter(({ location }) => this.#scripts.has(location.scriptId))
      .map(({ functionName, location }, index) => ({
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
