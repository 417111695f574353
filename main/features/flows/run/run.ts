import { setImmediate as nextTurn } from 'node:timers/promises';
import type { RunReport, StepReport } from '../../../../shared/dashboard/flows.ts';
import type { ErrorCode } from '../../../../shared/error-codes.ts';
import type { App } from '../../../apps/app.ts';
import { messageOf, ToolError } from '../../../base/errors.ts';
import { ignoring, recordFault } from '../../../base/faults.ts';
import { mockMissed, SWEEP, type MissWatch } from '../../network/misses.ts';
import type { ToolContext } from '../services.ts';
import { SKIPPED, type Command } from '../commands/command.ts';
import { COMMANDS } from '../commands/index.ts';
import { defineVariables, interpolate } from '../format/expressions.ts';
import { allSteps, LIMITS, placeOf, type Body, type Flow, type Step } from '../format/flow.ts';
import { describeIssue } from '../format/validate.ts';
import { removeMocks } from './mocks.ts';
import { chooseApp } from './named-app.ts';
import { summarize } from './summary.ts';
import { Target } from './target.ts';

export interface RunOptions {
  env?: Record<string, string>;
  device?: string;
  /** How long a step waits for its element or condition. */
  waitMs?: number;
  updateBaselines?: boolean;
  /** Commands to pass over. */
  skips?: readonly string[];
  /** Shortens every wait that is under way or to come, once it gives a time. */
  giveUpAt?(): number | undefined;
  /** Runs after each step that holds no others. Returning true ends the flow there. */
  afterStep?(step: Step, run: FlowRun): Promise<boolean | void>;
  onProgress?(report: RunReport): void;
  /** Set when the caller needs to see or mock the requests that the app makes while it starts. */
  watchesStart?: boolean;
}

export class StepFailure extends Error {
  constructor(
    readonly step: Step,
    readonly error: ToolError,
    /** Where the timeline stood before the last action, which is the likeliest cause. */
    readonly afterSeq: number,
  ) {
    super(error.message);
  }

  /** The developer stopped it, so it says nothing about the app. */
  get isInterruption(): boolean {
    return ['cancelled', 'paused', 'read_only'].includes(this.error.code);
  }
}

class Stopped extends Error {}

/** Maestro's own wait. A list of steps with no app named is an agent's batch, where a quick answer is worth more. */
const FLOW_WAIT_MS = 17_000;
const BATCH_WAIT_MS = 5000;
const FINAL_CODES: ErrorCode[] = ['bad_flow', 'wrong_app', 'mock_missed', 'mocks_would_miss'];
const NETWORK_COMMANDS = ['mock', 'assertRequest'];

/** One flow run: a flow played once. */
export class FlowRun implements AsyncDisposable {
  readonly target: Target;
  readonly report: RunReport;
  readonly variables: Map<string, string>;
  /** What steps have to show the caller, such as the result of a tool that reads. */
  readonly outputs: string[] = [];
  /** The ids of the mocks that this run added and has not removed. */
  readonly mockIds: string[] = [];
  readonly watchesStart: boolean;
  /** The app's last start was a new process, whose first requests nothing saw. */
  hasUnseenStart = false;
  appId?: string;
  /** The handle of what was copied last, if that is a secret. */
  copiedSecret?: string;
  /** The top-level step that is running or ran last. */
  position = -1;
  #depth = 0;
  readonly #misses: MissWatch;

  /** Refuses when no app fits the flow, or several do. */
  static async open(flow: Flow, context: ToolContext, options: RunOptions = {}): Promise<FlowRun> {
    return new FlowRun(flow, context, options, await chooseApp(flow, options, context));
  }

  private constructor(
    readonly flow: Flow,
    readonly context: ToolContext,
    readonly options: RunOptions,
    chosen: { app: App; appId?: string },
  ) {
    const { callId: id, caller, timeline } = context;
    this.variables = new Map(Object.entries(options.env ?? {}));
    const waitMs = options.waitMs ?? ((flow.appId ?? flow.url) ? FLOW_WAIT_MS : BATCH_WAIT_MS);
    this.target = new Target(context, chosen, { ...options, waitMs });
    this.#misses = context.mocks.misses.watch(
      () => this.target.app,
      (by) => by === SWEEP || this.mockIds.includes(by),
    );
    this.variables.set('maestro.platform', this.target.platform ?? '');
    this.watchesStart =
      options.watchesStart ?? allSteps(flow).some(({ command }) => NETWORK_COMMANDS.includes(command));
    this.report = {
      kind: 'run',
      id,
      callerId: caller.id,
      title: flow.name,
      file: flow.path,
      time: Date.now(),
      afterSeq: timeline.seq,
      status: 'running',
      steps: [],
    };
  }

  /** Resolves with the failure, if there was one. Its mocks stay until the run is disposed. */
  async play(): Promise<StepFailure | undefined> {
    try {
      await this.runBody(this.flow);
      return undefined;
    } catch (error) {
      if (error instanceof Stopped) return undefined;
      if (error instanceof StepFailure) return error;
      throw error;
    }
  }

  async [Symbol.asyncDispose](): Promise<void> {
    this.#misses[Symbol.dispose]();
    await removeMocks(this.context, this.target.app, this.mockIds.splice(0));
  }

  /** As in Maestro, a flow's own `env` has the last word, and `onFlowComplete` runs after a failure too. */
  async runBody(body: Body, env: Record<string, string> = {}): Promise<void> {
    const { appId, variables } = this;
    const shadowed = [...Object.keys(env), ...Object.keys(body.env)].map(
      (name) => [name, variables.get(name)] as const,
    );
    for (const [name, value] of Object.entries(env)) variables.set(name, value);
    defineVariables(body.env, variables);
    this.appId = interpolate(body.appId, variables) ?? appId;
    try {
      await this.#runWithHooks(body);
    } finally {
      this.appId = appId;
      for (const [name, value] of shadowed)
        void (value === undefined ? variables.delete(name) : variables.set(name, value));
    }
  }

  /** A failure that the flow goes on from is only a warning. */
  forgive(fromStep: number): void {
    this.target.keptScreen = undefined;
    for (const step of this.report.steps.slice(fromStep)) if (step.status === 'failed') step.status = 'warned';
  }

  /** Neither `optional` nor `retry` outlasts a cancelled call, a limit, the wrong app or a mock that did not hold. */
  canRecoverFrom(error: unknown): error is StepFailure {
    return (
      error instanceof StepFailure &&
      !this.context.call.signal.aborted &&
      !error.isInterruption &&
      !FINAL_CODES.includes(error.error.code)
    );
  }

  async #missedMock(): Promise<ToolError | undefined> {
    const miss = await this.#misses.first();
    return miss && mockMissed(miss);
  }

  async #runWithHooks(body: Body): Promise<void> {
    try {
      await this.#runSteps(body.onStart);
      await this.#runSteps(body.steps, body === this.flow);
    } catch (error) {
      if (error instanceof StepFailure && body.onComplete.length) await this.target.keepScreen();
      // The first failure is the one to report.
      await this.#runSteps(body.onComplete).catch(
        ignoring((later) => later instanceof StepFailure || later instanceof Stopped),
      );
      throw error;
    }
    await this.#runSteps(body.onComplete);
  }

  async #runSteps(steps: Step[], isTop = false): Promise<void> {
    for (const [position, step] of steps.entries()) {
      if (isTop) this.position = position;
      await this.#runStep(step);
      if (!step.inner && (await this.options.afterStep?.(step, this))) throw new Stopped();
    }
  }

  async #runStep(step: Step): Promise<void> {
    const { steps } = this.report;
    const began = performance.now();
    const entry: StepReport = {
      summary: summarize(step),
      place: placeOf(step),
      depth: this.#depth++,
      status: 'running',
    };
    const position = steps.push(entry) - 1;
    let isOptional = false;
    this.options.onProgress?.(this.report);
    try {
      // A loop of steps that wait for nothing would otherwise keep the engine from all other work.
      await nextTurn();
      this.context.call.signal.throwIfAborted();
      if (position >= LIMITS.stepsRun)
        throw new ToolError('bad_flow', `The flow has run ${LIMITS.stepsRun} steps.`, {
          hint: 'Check that each repeat ends.',
        });
      const command = COMMANDS.get(step.command) as Command;
      const input = this.#fill(step, command);
      isOptional = input.optional === true;
      this.target.isOptional = isOptional;
      const note = this.options.skips?.includes(step.command) ? SKIPPED : await command.run(input, this, step);
      const missed = await this.#missedMock();
      if (missed) throw missed;
      Object.assign(entry, note === SKIPPED ? { status: 'skipped' } : { status: 'passed', note });
    } catch (error) {
      entry.status = error instanceof Stopped ? 'passed' : 'failed';
      if (error instanceof Stopped) throw error;
      // A step that fails after a miss most likely fails because of it.
      const failure =
        error instanceof StepFailure
          ? error
          : new StepFailure(step, (await this.#missedMock()) ?? asToolError(error), this.target.lastActionSeq);
      if (failure.step === step) entry.note = failure.message.split('\n')[0];
      if (!isOptional || !this.canRecoverFrom(failure)) throw failure;
      this.forgive(position);
    } finally {
      this.#depth--;
      entry.durationMs = Math.round(performance.now() - began);
      this.options.onProgress?.(this.report);
    }
  }

  #fill({ command: name, input }: Step, command: Command) {
    const { when, while: during, condition, ...rest } = input;
    const conditions = Object.entries({ when, while: during, condition }).filter(([, value]) => value !== undefined);
    const { data, error } = command.input.safeParse({
      ...interpolate(rest, this.variables),
      ...interpolate(Object.fromEntries(conditions), this.variables, true),
    });
    if (data) return data;
    throw new ToolError(
      'bad_flow',
      error.issues.map((issue) => describeIssue(name, command.input, issue).message).join(' '),
      { hint: 'Check the values of its variables.' },
    );
  }
}

function asToolError(error: unknown): ToolError {
  if (error instanceof ToolError) return error;
  recordFault(error);
  return new ToolError('internal', messageOf(error), { hint: 'Try again; if it repeats, it is a fault in Appglass.' });
}
