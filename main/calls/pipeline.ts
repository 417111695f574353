import type { Caller } from '../../shared/timeline/call.ts';
import type { CallOutcome } from '../../shared/tools.ts';
import type { App } from '../apps/app.ts';
import { Call } from '../base/call.ts';
import { messageOf, ToolError } from '../base/errors.ts';
import { KeyedQueue } from '../base/queue.ts';
import { cut } from '../base/text.ts';
import { isRecord, parseArguments } from './arguments.ts';
import type { Registry } from './registry.ts';
import type { Services } from './services.ts';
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
const DEFAULT_TIMEOUT_MS = 30_000;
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
  readonly #running = new Map<string, Call>();

  constructor(
    readonly registry: Registry,
    private readonly services: Services,
  ) {}

  /** Never rejects: a failure is an outcome. */
  async call(request: CallRequest): Promise<CallOutcome> {
    const { timeline, vault } = this.services;
    const { tool, caller, parent } = request;
    const began = performance.now();
    const args =
      JSON.stringify(request.args ?? {}).length > MAX_RECORDED_ARGUMENT_CHARS
        ? '[too large to keep]'
        : (request.args ?? {});
    const { id } = timeline.add('call', {
      tool,
      args: withhold(args, this.registry.find(tool)?.withheld),
      caller,
      parent,
      effect: this.registry.find(tool)?.effect ?? 'read',
      status: 'running',
    });
    const { text: whole, images = [], errorCode, maxChars = 0 } = await this.#run(id, request).catch(toFailure);
    const text = cut(
      vault.redact(whole),
      Math.max(maxChars, MAX_RESULT_CHARS),
      "narrow the request, or raise the tool's size argument",
    );
    const durationMs = Math.round(performance.now() - began);
    // The arguments are stored again, because the call may have taught the vault a secret among them.
    timeline.update('call', id, {
      args,
      status: errorCode ? 'failed' : 'ok',
      result: text,
      errorCode,
      imageCount: images.length,
      durationMs,
    });
    return { text, images, errorCode };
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
    using call = new Call(tool.timeoutMs?.(input) ?? DEFAULT_TIMEOUT_MS, request.signal);
    this.#running.set(callId, call);
    try {
      const context = this.#contextFor(callId, call, request.caller, input);
      const app = effect === 'act' ? context.app() : undefined;
      using _turn = app && (await this.#deviceQueue.enter(app.deviceId ?? app.id, call));
      const result = await call.race(Promise.resolve(tool.run(input, context)));
      return typeof result === 'string' ? { text: result } : result;
    } finally {
      this.#running.delete(callId);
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
