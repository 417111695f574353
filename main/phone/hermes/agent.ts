import { Session, type Profiler } from 'node:inspector';
import { traitsOf, type Version } from '../debugger/versions.ts';
import type { BreakpointPlace, CdpRequest, DebuggerTask, NativeFault } from '../run/protocol.ts';
import type { Run } from '../run/run.ts';
import type { SharedCells } from '../run/shared-cells.ts';
import { Refusal } from './cdp-error.ts';
import { NativeConsole } from './console.ts';
import { DebuggerDomain } from './debugger-domain.ts';
import { EvaluationMemory } from './evaluation-memory.ts';
import { InterruptRisk } from './interrupt-risk.ts';
import { asHermesProfile, SAMPLE_INTERVAL_US } from './profile.ts';
import { RuntimeDomain, type Engine } from './runtime-domain.ts';

/** The commands that V8 answers as well as Hermes would. */
const LEFT_TO_V8 = /^(Runtime\.getHeapUsage|Profiler\.(start|stop)|HeapProfiler\.collectGarbage)$/;

const MOVES = /^Debugger\.(resume|step(Over|Into|Out))$/;

/** Hermes's CDP agent for one run, faults included. It lives in the run's thread. */
export class HermesAgent {
  readonly #sessions = new Map<string, RuntimeDomain>();
  readonly #v8 = new Session();
  readonly #engine: Engine;
  readonly #debugger: DebuggerDomain;
  readonly #risk?: InterruptRisk;

  constructor(
    private readonly run: Run,
    version: Version,
    private readonly cells: SharedCells,
    stayPaused: (isOver: () => boolean) => void,
  ) {
    const { crashesOnInterrupts, keepsEvaluations, sharesBreakpoints } = traitsOf(version);
    const { js, plan } = run;
    const memory = keepsEvaluations ? new EvaluationMemory(cells, () => this.#die('lowMemory')) : undefined;
    const console = new NativeConsole(js.global, (message) => {
      for (const session of this.#sessions.values()) session.sendConsoleMessage(message);
    });
    js.meter = memory;
    this.#v8.connect();
    this.#engine = { global: js.global, contextId: plan.runId, console, memory, abort: () => this.#die('brokenUtf8') };
    this.#debugger = new DebuggerDomain({
      v8: this.#v8,
      contextId: plan.runId,
      send: this.#send,
      stayPaused,
      sharesBreakpoints,
    });
    if (crashesOnInterrupts) this.#risk = new InterruptRisk();
  }

  /** The one command that waits its turn among the app's own tasks. */
  evaluate(sessionId: string, request: CdpRequest): void {
    this.cells.set('isEvaluating', 1);
    this.#answer(sessionId, request);
    this.cells.set('isEvaluating', 0);
  }

  /** Everything else, which may come in the middle of the app's code. */
  interrupt(task: DebuggerTask): void {
    const { sessionId } = task;
    if (task.kind === 'open') return this.#open(task);
    if (task.kind === 'close') {
      this.#sessions.delete(sessionId);
      return this.#debugger.disable(sessionId);
    }
    // Neither a debugger's own code nor a paused app is inside Hermes's Promise code.
    const isSafe = task.cameInEvaluation || this.cells.get('isEvaluating') || this.cells.get('isPaused');
    if (!isSafe && this.#risk?.isFatal(task.isSpared)) return this.#die('interruptedPromise');
    this.#answer(sessionId, task.request, task.breakpointId);
  }

  #open({ sessionId, enabled, breakpoints }: DebuggerTask & { kind: 'open' }): void {
    const runtime = new RuntimeDomain(this.#engine, (message) => this.#send(sessionId, message));
    this.#sessions.set(sessionId, runtime);
    if (enabled.has('Runtime')) runtime.enable();
    if (!enabled.has('Debugger')) return;
    this.#debugger.enable(sessionId);
    for (const [id, place] of breakpoints) {
      try {
        this.#debugger.setBreakpoint(sessionId, id, place);
      } catch (error) {
        // Nobody is waiting to hear that a breakpoint from an earlier run no longer fits.
        if (!(error instanceof Refusal)) throw error;
      }
    }
  }

  #answer(sessionId: string, request: CdpRequest, breakpointId = ''): void {
    const { id, method, params = {} } = request;
    const runtime = this.#sessions.get(sessionId);
    if (!runtime) return;
    if (LEFT_TO_V8.test(method)) return this.#askV8(sessionId, request);
    try {
      let result = {};
      if (method === 'Debugger.enable') this.#debugger.enable(sessionId);
      else if (method === 'Debugger.disable') this.#debugger.disable(sessionId);
      else if (MOVES.test(method)) this.#debugger.move(sessionId, method);
      else if (method === 'Debugger.evaluateOnCallFrame') result = this.#debugger.evaluate(sessionId, params);
      else if (method === 'Debugger.removeBreakpoint')
        this.#debugger.removeBreakpoint(sessionId, String(params.breakpointId));
      else if (method === 'Debugger.setBreakpointByUrl')
        result = this.#debugger.setBreakpoint(sessionId, breakpointId, params as unknown as BreakpointPlace);
      else result = runtime.handle(request);
      this.#send(sessionId, { id, result });
    } catch (error) {
      // Anything but a refusal was thrown by the app's code, while one of its values was being described.
      const { code, message } =
        error instanceof Refusal ? error : { code: -32603, message: 'The value could not be read' };
      this.#send(sessionId, { id, error: { code, message } });
    }
  }

  #askV8(sessionId: string, { id, method }: CdpRequest): void {
    // Hermes has no Profiler.enable, and V8 wants it.
    if (method === 'Profiler.start') {
      this.#v8.post('Profiler.enable');
      this.#v8.post('Profiler.setSamplingInterval', { interval: SAMPLE_INTERVAL_US });
    }
    if (method === 'HeapProfiler.collectGarbage') this.#engine.memory?.collect();
    this.#v8.post(method, (error, answer: { profile?: Profiler.Profile } = {}) => {
      const result = answer.profile ? { profile: asHermesProfile(answer.profile) } : answer;
      this.#send(sessionId, error ? { id, error: { code: -32000, message: error.message } } : { id, result });
    });
  }

  #send = (sessionId: string, message: object): void => this.run.system.tell('debuggerEvent', sessionId, message);

  /** No more of the app's code may run, so the thread waits here to be stopped. */
  #die(fault: NativeFault): void {
    this.run.system.tell('die', fault);
    this.cells.blockUntil(() => false);
  }
}
