import type { Runtime as Protocol } from 'node:inspector';
import { stripVTControlCharacters } from 'node:util';
import { PROBE_GLOBAL } from '../../../shared/probe/wire.ts';
import type { LogLevel, StackFrame } from '../../../shared/timeline/log.ts';
import { Call } from '../../base/call.ts';
import type { NewLog } from '../../timeline/logs.ts';
import type { Cdp } from './cdp.ts';
import { joinArguments, showWithoutAsking } from './console-format.ts';
import { fromCallFrames, parseStack } from './stacks.ts';

export type ConsoleMessage = Pick<Protocol.ConsoleAPICalledEventDataType, 'type' | 'args' | 'timestamp' | 'stackTrace'>;

export interface ConsoleSink {
  epoch(): number;
  write(log: NewLog): void;
}

const LEVELS: Record<string, LogLevel> = {
  warning: 'warn',
  error: 'error',
  assert: 'error',
  info: 'info',
  debug: 'debug',
};
const SILENT_TYPES = new Set(['endGroup', 'clear']);
const UNSUPPORTED_CLIENT_NOTICE = 'You are using an unsupported debugging client';
const PREVIEW_TIMEOUT_MS = 1500;
const MAX_BATCH = 200;
const PREVIEW_FUNCTION = `function(){return ${PROBE_GLOBAL}.previews.apply(null,arguments)}`;

/** Turns console events into log entries, in order and once each, however often the runtime replays them. */
export class ConsoleCapture {
  readonly #queue: { message: ConsoleMessage; epoch: number; cdp: Cdp }[] = [];
  #draining?: Promise<void>;
  /** The newest timestamp seen in this context, and how many messages carried it. */
  #newest = { timestamp: 0, count: 0 };
  #replayed?: { timestamp: number; count: number };

  constructor(private readonly sink: ConsoleSink) {}

  newContext(): void {
    this.#newest = { timestamp: 0, count: 0 };
    this.#replayed = undefined;
  }

  /** `Runtime.enable` sends the context's history again. */
  expectReplay(): void {
    this.#replayed = { ...this.#newest };
  }

  receive(message: ConsoleMessage, cdp: Cdp): void {
    if (
      SILENT_TYPES.has(message.type) ||
      String(message.args[0]?.value).includes(UNSUPPORTED_CLIENT_NOTICE) ||
      this.#wasSeen(message)
    )
      return;
    const { timestamp } = message;
    this.#newest = { timestamp, count: timestamp === this.#newest.timestamp ? this.#newest.count + 1 : 1 };
    this.#queue.push({ message, epoch: this.sink.epoch(), cdp });
    this.#draining ??= this.#drain().finally(() => (this.#draining = undefined));
  }

  /** Resolves when what has arrived so far is written. */
  async flush(): Promise<void> {
    await this.#draining;
  }

  #wasSeen({ timestamp }: ConsoleMessage): boolean {
    const replayed = this.#replayed;
    if (replayed && (timestamp < replayed.timestamp || (timestamp === replayed.timestamp && replayed.count-- > 0)))
      return true;
    this.#replayed = undefined;
    return false;
  }

  async #drain(): Promise<void> {
    // What arrives during one round trip shares the next.
    for (let batch = this.#queue.splice(0, MAX_BATCH); batch[0]; batch = this.#queue.splice(0, MAX_BATCH)) {
      const objects = batch.flatMap(({ message }) => message.args.filter((arg) => !showWithoutAsking(arg)));
      const previews = objects.length
        ? await fetchPreviews(objects, batch[0].cdp)
        : new Map<Protocol.RemoteObject, string>();
      for (const { message, epoch } of batch) this.sink.write({ ...toLog(message, previews), epoch });
    }
  }
}

async function fetchPreviews(objects: Protocol.RemoteObject[], cdp: Cdp): Promise<Map<Protocol.RemoteObject, string>> {
  using call = new Call(PREVIEW_TIMEOUT_MS);
  const request = {
    objectId: objects[0]?.objectId,
    functionDeclaration: PREVIEW_FUNCTION,
    arguments: objects.map(({ objectId }) => ({ objectId })),
    returnByValue: true,
    silent: true,
  };
  try {
    const { result } = await call.race(cdp.send<Protocol.CallFunctionOnReturnType>('Runtime.callFunctionOn', request));
    const texts = JSON.parse(String(result.value)) as string[];
    return new Map(objects.map((object, index) => [object, texts[index] ?? '']));
  } catch {
    // The context is gone or busy; the event's own description is what is left.
    return new Map();
  }
}

function toLog(
  { type, args, timestamp, stackTrace }: ConsoleMessage,
  previews: Map<Protocol.RemoteObject, string>,
): NewLog {
  let errorFrames: StackFrame[] | undefined;
  const shown = args.map((arg) => {
    const direct = showWithoutAsking(arg);
    if (direct) return direct;
    const text =
      previews.get(arg) ??
      (arg.subtype === 'error' ? arg.description : undefined) ??
      `[${arg.description ?? 'Object'}: no longer readable]`;
    const { message, frames } = parseStack(text);
    if (frames.length) errorFrames ??= frames;
    return { text: message };
  });
  const stack = errorFrames ?? fromCallFrames(stackTrace?.callFrames);
  return {
    level: LEVELS[type] ?? 'log',
    message: stripVTControlCharacters(joinArguments(shown)),
    time: Math.round(timestamp),
    stack,
  };
}
