import { summarizeCall } from '../../shared/call-summary.ts';
import type { Caller } from '../../shared/timeline/call.ts';
import type { CallOutcome } from '../../shared/tools.ts';
import type { App } from '../apps/app.ts';
import type { Call } from '../base/call.ts';
import { messageOf, ToolError } from '../base/errors.ts';
import { KeyedQueue } from '../base/queue.ts';
import { cut } from '../base/text.ts';
import { isRecord, isTooDeep, parseArguments } from './arguments.ts';
import { unmark } from './notes.ts';
import { RunningCall } from './running-call.ts';
import type { Registry } from './registry.ts';
import type { Services } from '../features/services.ts';
import type { Tool, ToolContext, ToolResult } from './tool.ts';

export interface CallRequest {
  tool: string;
  args: unknown;
  caller: Caller;
  /** Aborts when the caller gives up. */
  signal?: AbortSignal;
  parent?: string;
}

export const MAX_RESULT_CHARS = 20_000;
export const DEFAULT_TIMEOUT_MS = 30_000;
const MAX_RECORDED_ARGUMENT_CHARS = 100_000;

export const cancelled = (by: string): ToolError =>
  new ToolError('cancelled', `The call was cancelled by ${by}.`, {
    hint: 'Check the state of things before repeating it: it may have partly run.',
  });

function toFailure(error: unknown): ToolResult {
  const known =
    error instanceof ToolError
      ? error
      : new ToolError('internal', messageOf(error), { hint: 'Try again; if it repeats, it is a fault in Appglass.' });
  return { text: `${known.code}: ${known.message}\nNext: ${known.hint}`, errorCode: known.code };
}

function withhold(args: unknown, names: string[] = []): unknown {
  return isRecord(args)
    ? Object.fromEntries(Object.entries(args).map(([name, value]) => [name, names.includes(name) ? '…' : value]))
    : args;
}

/** The one way in for every call, from MCP, the CLI, flows or the dashboard. */
export class Pipeline {
  readonly #deviceQueue = new KeyedQueue();
  readonly #running = new Map<string, RunningCall>();

  constructor(
    readonly registry: Registry,
    private readonly services: Services,
  ) {}

  /** Never rejects: a failure is an outcome. */
  async call(given: CallRequest): Promise<CallOutcome> {
    const request = { ...given, ...this.registry.unwrap(given) };
    const { timeline, vault, control, film } = this.services;
    const { tool, caller, parent } = request;
    const began = performance.now();
    const known = this.registry.find(tool);
    const args =
      isTooDeep(request.args) || JSON.stringify(request.args ?? {}).length > MAX_RECORDED_ARGUMENT_CHARS
        ? '[too large to keep]'
        : withhold(request.args ?? {}, known?.neverRecorded);
    const { id } = timeline.add('call', {
      tool,
      args: withhold(args, known?.withheld),
      caller,
      parent,
      effect: known?.effect ?? 'read',
      status: 'running',
    });
    const isAgents = caller.role === 'agent' && parent === undefined;
    if (isAgents) control.notes.meet(caller.id);

    const { text: whole, images = [], errorCode, maxChars = 0 } = await this.#run(id, request).catch(toFailure);
    const text = cut(
      unmark(vault.redact(whole)),
      Math.max(maxChars, MAX_RESULT_CHARS),
      "narrow the request, or raise the tool's size argument",
    );
    // A caller that has given up reads no result, so its notes wait for the next.
    const news = isAgents && !request.signal?.aborted ? control.notes.take(caller.id) : [];
    const notes = news.length ? vault.redactData(news) : undefined;
    const { heldMs = 0, target } = timeline.get('call', id) ?? {};
    film.keepResult(id, images);
    const entry = timeline.update('call', id, {
      // A call that reached its target has taught the vault any secret among its arguments. One that failed sooner has not.
      args: errorCode && !target ? withhold(args, known?.withheld) : args,
      status: errorCode ? 'failed' : 'ok',
      result: text,
      notes,
      errorCode,
      imageCount: images.length,
      durationMs: Math.max(0, Math.round(performance.now() - began - heldMs)),
    });
    if (entry && caller.role === 'developer' && parent === undefined && entry.effect !== 'read')
      control.notes.addDeed(
        `${summarizeCall(entry)}${entry.app ? ` in ${entry.app}` : ''}${errorCode ? ` (failed: ${errorCode})` : ''}`,
      );
    return { text, images, errorCode, notes };
  }

  /** False when no such call is running. */
  cancel(callId: string, by: string): boolean {
    this.#running.get(callId)?.cancel(cancelled(by));
    return this.#running.has(callId);
  }

  #resolve(tool: Tool, args: unknown): { tool: Tool; input: Record<string, unknown> } {
    const input = parseArguments(tool, this.registry.schemaOf(tool), args);
    const forwarded = tool.forward?.(input);
    return forwarded ? this.#resolve(forwarded.tool, forwarded.input) : { tool, input };
  }

  async #run(callId: string, request: CallRequest): Promise<ToolResult> {
    const { tool, input } = this.#resolve(this.registry.get(request.tool), request.args);
    const effect = tool.effectOf?.(input) ?? tool.effect;
    if (effect !== tool.effect) this.services.timeline.update('call', callId, { effect });
    using call = new RunningCall(
      tool.timeoutMs?.(input) ?? DEFAULT_TIMEOUT_MS,
      request.signal,
      this.#running.get(request.parent ?? ''),
    );
    this.#running.set(callId, call);
    try {
      const { control, camera } = this.services;
      const context = this.#contextFor(callId, call, request.caller, input);
      const mustWait = () => request.caller.role === 'agent' && effect !== 'read' && !control.isOpen;
      let app: App | undefined;
      // The developer may pause while a call waits for its device.
      do {
        if (mustWait()) await this.#hold(callId, call);
        app = effect === 'act' ? context.app() : undefined;
        if (app) await call.takeTurn(this.#deviceQueue, app.deviceId ?? app.id);
      } while (mustWait());
      using _pictures = app && camera.around(app, callId);
      const result = await call.race(Promise.resolve(tool.run(input, context)));
      return typeof result === 'string' ? { text: result } : result;
    } finally {
      this.#running.delete(callId);
    }
  }

  async #hold(callId: string, call: RunningCall): Promise<void> {
    const { timeline, control } = this.services;
    const began = performance.now();
    using _stopped = call.hold();
    timeline.update('call', callId, { held: true });
    try {
      await control.admit(call.signal);
    } finally {
      const waitedMs = Math.round(performance.now() - began);
      for (let entry = timeline.get('call', callId); entry; entry = timeline.get('call', entry.parent ?? ''))
        timeline.update('call', entry.id, { held: undefined, heldMs: (entry.heldMs ?? 0) + waitedMs });
    }
  }

  #contextFor(callId: string, call: Call, caller: Caller, input: { device?: string; ref?: string }): ToolContext {
    const { apps, timeline } = this.services;
    let picked: App | undefined;
    const app = () => {
      if (picked) return picked;
      picked = apps.pick(input);
      timeline.update('call', callId, { app: picked.id, epoch: picked.runtime?.epoch });
      return picked;
    };
    return {
      ...this.services,
      call,
      callId,
      caller,
      registry: this.registry,
      app,
      invoke: (tool, args) => this.call({ tool, args, caller, signal: call.signal, parent: callId }),
      aim: (target) => void timeline.update('call', callId, { target }),
    };
  }
}
