import type { z } from 'zod';
import { rounded } from '../../shared/exact-json.ts';
import { escapeControls } from '../../shared/controls.ts';
import { phraseOf, summarizeCall } from '../../shared/phrases.ts';
import type { Caller, CallEvent } from '../../shared/timeline/call.ts';
import type { Entry } from '../../shared/timeline/entry.ts';
import type { ResultImage } from '../../shared/tools.ts';
import type { App } from '../apps/app.ts';
import type { Apps } from '../apps/apps.ts';
import { ToolError } from '../base/errors.ts';
import { KeyedQueue } from '../base/queue.ts';
import type { Timeline } from '../timeline/timeline.ts';
import type { Vault } from '../vault/vault.ts';
import { isRecord, isTooDeep } from './arguments.ts';
import type { Control } from './control.ts';
import { fromError, fromResult, toOutcome, type Finished } from './outcome.ts';
import type { Registry, ToolCall } from './registry.ts';
import { RunningCall } from './running-call.ts';
import type { CallContext, Outcome, Tool, ToolResult } from './tool.ts';

export interface CallRequest extends ToolCall {
  caller: Caller;
  /** Aborts when the caller gives up. */
  signal?: AbortSignal;
  parent?: string;
  /** Which tools the caller's MCP client lists. */
  lists?: (tool: Tool) => boolean;
}

export interface CallObserver {
  /** An action has its device's turn until the result is disposed. */
  around(app: App, callId: string): Disposable;
  finished(callId: string, images: ResultImage[]): void;
}

export const DEFAULT_TIMEOUT_MS = 30_000;
const MAX_RECORDED_ARGUMENT_CHARS = 100_000;

export const cancelled = (by: string): ToolError =>
  new ToolError('cancelled', `The call was cancelled by ${by}.`, {
    hint: 'Check the state of things before repeating it: it may have partly run.',
  });

/** A user who approves the envelope for good has not approved a tool that their client asks about by name. */
const refuseEnvelope = (envelope: string, listed: string, named: string, input: object): ToolError =>
  new ToolError(
    'bad_arguments',
    `${envelope} calls only tools that are not listed, and ${named} is ${named === listed ? '' : `another name for ${listed}, which is `}listed. Nothing was done.`,
    {
      hint: `Call ${listed} itself${named === listed ? '' : `, with ${JSON.stringify(input)}`}.`,
    },
  );

/** The arguments, with those of the given names replaced. */
function withhold(
  args: unknown,
  names: string[] = [],
  replace = (_value: unknown, _name: string): unknown => '…',
): unknown {
  if (!isRecord(args)) return args;
  return Object.fromEntries(
    Object.entries(args).map(([name, value]) => [name, names.includes(name) ? replace(value, name) : value]),
  );
}

const describeManualStep = (call: Entry<'call'>): string =>
  `${summarizeCall(call)}${call.app ? ` in ${call.app}` : ''}${call.errorCode ? ` (failed: ${call.errorCode})` : ''}`;

/** The one way in for every call, from MCP, the CLI, flows or the dashboard. */
export class Pipeline {
  readonly #deviceQueue = new KeyedQueue();
  readonly #running = new Map<string, RunningCall>();
  readonly #servicesOf = new Map<Tool, object>();
  #observer?: CallObserver;

  constructor(
    readonly registry: Registry,
    private readonly layers: { timeline: Timeline; vault: Vault; control: Control; apps: Apps },
  ) {}

  /** Says what a feature's tools are handed. */
  serve(tools: readonly Tool[], services: object): void {
    for (const tool of tools) this.#servicesOf.set(tool, services);
  }

  observe(observer: CallObserver): void {
    this.#observer = observer;
  }

  /** Never rejects: a failure is an outcome. */
  async call(given: CallRequest): Promise<Outcome> {
    const request = { ...given, ...this.registry.unwrap(given) };
    const { timeline, vault, control } = this.layers;
    const { tool, caller, parent } = request;
    const began = performance.now();
    const known = this.registry.find(tool);
    const args =
      isTooDeep(request.args) || JSON.stringify(request.args ?? {}).length > MAX_RECORDED_ARGUMENT_CHARS
        ? '[too large to keep]'
        : withhold(rounded(request.args ?? {}, known?.keepsDigits), known?.neverRecorded);
    const { id } = timeline.add('call', {
      tool,
      ...this.#withPhrase({ tool, args: withhold(args, known?.withheld) }),
      caller,
      parent,
      effect: known?.effect ?? 'read',
      status: 'running',
    });
    const isAgents = caller.role === 'agent' && parent === undefined;
    if (isAgents) control.notes.meet(caller.id);

    using typed = vault.watchTyping();
    const finished = await this.#run(id, request, given.tool).catch((thrown: unknown) => fromError(thrown, vault));
    const outcome = toOutcome(finished, vault);
    const { text, images, error } = outcome;
    // A caller that has given up reads no result, so its notes wait for the next.
    const news = isAgents && !request.signal?.aborted ? control.notes.take(caller.id) : [];
    const notes = news.length ? vault.redactData(news).map(escapeControls) : undefined;
    const { heldMs = 0, target, args: soFar } = timeline.get('call', id) ?? {};
    this.#observer?.finished(id, images);
    // A call that reached its target has taught the vault any secret among its arguments. One that failed sooner has not.
    const maskTyped = (value: unknown) => (typeof value === 'string' ? typed.mask(value) : value);
    const kept = withhold(args, known?.neverRecorded, (_value, name) => isRecord(soFar) && soFar[name]);
    const recorded = withhold(kept, known?.withheld, error && !target ? undefined : maskTyped);
    const entry = timeline.update('call', id, {
      ...this.#withPhrase({ tool, target, args: recorded }),
      status: error ? 'failed' : 'ok',
      result: text,
      facts: finished.facts,
      notes,
      errorCode: error?.code,
      imageCount: images.length,
      lastSeq: timeline.seq,
      durationMs: Math.max(0, Math.round(performance.now() - began - heldMs)),
    });
    if (entry && caller.role === 'developer' && parent === undefined && entry.effect !== 'read')
      control.notes.addManualStep(describeManualStep(entry));
    return { ...outcome, notes };
  }

  /** Calls a tool by value, for code in the engine that reads its data. */
  invoke<Schema extends z.ZodObject, Data>(
    { name }: Tool<Schema, Data>,
    args: z.input<Schema>,
    from: Pick<CallRequest, 'caller' | 'signal' | 'parent'>,
  ): Promise<Outcome<Data>> {
    return this.call({ tool: name, args, ...from }) as Promise<Outcome<Data>>;
  }

  /** False when no such call is running. */
  cancel(callId: string, by: string): boolean {
    this.#running.get(callId)?.cancel(cancelled(by));
    return this.#running.has(callId);
  }

  /** A phrase shortens values, so it is made from arguments that are already redacted. */
  #withPhrase(call: Pick<CallEvent, 'tool' | 'args' | 'target'>): Pick<CallEvent, 'args' | 'phrase'> {
    const args = this.layers.vault.redactData(call.args);
    return { args, phrase: phraseOf({ ...call, args }, this.registry.find(call.tool)?.phrase) };
  }

  async #run(callId: string, request: CallRequest, calledAs: string): Promise<Finished> {
    const { tool, input } = this.registry.resolve(request);
    if (calledAs !== request.tool && this.#isListed(request.tool, request))
      throw refuseEnvelope(calledAs, request.lists?.(tool) ? tool.name : request.tool, request.tool, input);
    const effect = tool.effectOf?.(input) ?? tool.effect;
    if (effect !== tool.effect) this.layers.timeline.update('call', callId, { effect });
    using call = new RunningCall(
      tool.timeoutMs?.(input) ?? DEFAULT_TIMEOUT_MS,
      request.signal,
      this.#running.get(request.parent ?? ''),
    );
    this.#running.set(callId, call);
    try {
      // `serve` paired the tool with the services that its own type names.
      const context = { ...this.#servicesOf.get(tool), ...this.#contextFor(callId, call, request, input) };
      while (effect !== 'read' && this.#isHeld(request.caller)) await this.#hold(callId, call);
      const app = effect === 'act' ? context.app() : undefined;
      if (app) await context.takeTurn(app);
      using _observed = app && this.#observer?.around(app, callId);
      const data = await call.race(Promise.resolve(tool.run?.(input, context as never)));
      return fromResult(tool.present?.(data, input, context as never) ?? (data as string | ToolResult), data);
    } finally {
      this.#running.delete(callId);
    }
  }

  /** Another name for a listed tool counts as listed, or it would be a way round. */
  #isListed(name: string, request: CallRequest): boolean {
    const tool = this.registry.get(name);
    return request.lists?.(tool) === true || (tool.aliasOf !== undefined && this.#isListed(tool.aliasOf, request));
  }

  #isHeld({ role }: Caller): boolean {
    return role === 'agent' && !this.layers.control.isOpen;
  }

  async #takeTurn(callId: string, call: RunningCall, caller: Caller, app: App): Promise<void> {
    const { timeline } = this.layers;
    // The developer may pause while a call waits for its device.
    do {
      if (this.#isHeld(caller)) await this.#hold(callId, call);
      await call.takeTurn(this.#deviceQueue, app.deviceId ?? app.id);
      await app.device?.untilIdle?.(call);
    } while (this.#isHeld(caller));
    timeline.update('call', callId, { afterSeq: timeline.seq });
  }

  async #hold(callId: string, call: RunningCall): Promise<void> {
    const { timeline, control } = this.layers;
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

  #contextFor(
    callId: string,
    call: RunningCall,
    request: CallRequest,
    input: { device?: string; ref?: string },
  ): CallContext {
    const { apps, timeline } = this.layers;
    const { caller } = request;
    let picked: App | undefined;
    const app = () => {
      if (picked) return picked;
      picked = apps.pick(input, caller);
      timeline.update('call', callId, { app: picked.id, epoch: picked.runtime?.epoch });
      return picked;
    };
    return {
      call,
      callId,
      caller,
      app,
      invoke: (tool, args) => this.invoke(tool, args, { caller, signal: call.signal, parent: callId }),
      takeTurn: (target) => this.#takeTurn(callId, call, caller, target),
      leaveTurn: () => call.leaveTurn(),
      recordArguments: (args) => {
        const entry = timeline.get('call', callId);
        if (isRecord(entry?.args))
          timeline.update('call', callId, this.#withPhrase({ ...entry, args: { ...entry.args, ...args } }));
      },
      isListed: (tool) => this.#isListed(tool, request),
      aim: (target) => {
        const entry = timeline.update('call', callId, { target });
        if (entry) timeline.update('call', callId, this.#withPhrase(entry));
      },
    };
  }
}
