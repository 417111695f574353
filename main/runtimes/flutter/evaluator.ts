import { randomBytes } from 'node:crypto';
import { EventEmitter } from 'node:events';
import { LRUCache } from 'lru-cache';
import { Call } from '../../base/call.ts';
import { ToolError } from '../../base/errors.ts';
import { plainText } from '../../terminals/plain-text.ts';
import { ownFrame } from '../../timeline/logs.ts';
import type { EvaluateOptions } from '../runtime.ts';
import { applySnippet, toClosure } from './dart-source.ts';
import type { MainIsolate } from './isolate.ts';
import type { Instance, VmEvent } from './protocol.ts';
import { Values } from './values.ts';
import { VmError } from './vm-service.ts';

const COMPILE_ERROR = 113;
const MAX_HANDLES = 100;
/** As much of a string or list as the VM itself puts in a reference. */
const FIRST_CHARS = 128;
const DESCRIBE_TIMEOUT_MS = 10_000;
/** An app's entry point need not import the framework, and this library does. */
const FRAMEWORK_LIBRARY = 'package:flutter/src/widgets/binding.dart';

export interface DartValue {
  text: string;
  /** The VM's word for the type, such as `Int`, `String` or `PlainInstance`. */
  kind?: string;
  library?: string;
}

export type DartEvaluated = DartValue | { handle: string };

interface Settlement {
  handle: string;
  text?: string | null;
  objectId?: string | null;
  thrown?: string;
}

function compileError({ message }: VmError): ToolError {
  if (/no compilation service/i.test(message))
    return new ToolError('no_compiler', 'The app has no compiler attached, so it cannot evaluate code.', {
      hint: 'Run `flutter attach` in the project with rc_start, or start the app with `flutter run`.',
    });
  // The rest of the compiler's text points into our wrapper.
  const reasons = new Set([...plainText(message).matchAll(/(?:^|:\d+: )Error: (.*)/gm)].map(([, reason]) => reason));
  return new ToolError(
    'compile_error',
    `The code does not compile, and nothing ran: ${[...reasons].slice(0, 3).join(' ') || message}`,
    {
      hint: "Only names that the app's entry file declares or imports are in scope.",
    },
  );
}

/** Runs Dart in one isolate. */
export class Evaluator extends EventEmitter<{ settled: [] }> {
  readonly #futures = new LRUCache<string, { maxChars: number; library?: string; outcome?: DartValue | ToolError }>({
    max: MAX_HANDLES,
  });

  constructor(private readonly isolate: MainIsolate) {
    super();
    this.setMaxListeners(0);
  }

  async evaluate(
    code: string,
    { awaitPromise, waitMs, maxChars }: EvaluateOptions,
    call: Call,
  ): Promise<DartEvaluated> {
    const { value, library } = await this.#run(await applySnippet('run', toClosure(code)), call);
    if (value.type.endsWith('Error')) throw this.#thrown(value.message ?? '');
    if (!awaitPromise || !value.class?.name.endsWith('Future'))
      return { ...(await this.#describe(value, maxChars, call)), library };

    // The event is replayed to later clients, so a handle must not repeat in another engine.
    const handle = `f${randomBytes(4).toString('hex')}`;
    this.#futures.set(handle, { maxChars, library });
    const expression = await applySnippet('await', `'${handle}'`);
    const targetId = this.isolate.findLibrary('dart:developer')?.id;
    await this.isolate
      .send('evaluate', { targetId, expression, scope: { future: value.id } }, call)
      .catch((cause: unknown) => {
        throw new ToolError('cannot_await', 'The code ran and gave a Future, which this VM cannot wait for.', {
          hint: 'Do not run it again. Next time, print the result in .then() and read get_logs.',
          cause,
        });
      });
    return this.collect(handle, waitMs, call);
  }

  async collect(handle: string, waitMs: number, call: Call): Promise<DartEvaluated> {
    const future = this.#futures.get(handle);
    if (!future)
      throw new ToolError('unknown_handle', `This run of the app has no pending result ${handle}.`, {
        hint: 'A restart drops pending results.',
      });
    const outcome = await call.until(this, 'settled', () => future.outcome, waitMs);
    if (outcome instanceof ToolError) throw outcome;
    return outcome ? { ...outcome, library: future.library } : { handle };
  }

  async onEvent({ extensionKind, extensionData }: VmEvent): Promise<void> {
    if (extensionKind !== 'appglass.settled') return;
    const { handle, text, objectId, thrown } = extensionData as Settlement;
    const future = this.#futures.get(handle);
    if (!future) return;
    using call = new Call(DESCRIBE_TIMEOUT_MS);
    if (thrown !== undefined) future.outcome = this.#thrown(thrown);
    else if (text) future.outcome = { text };
    else
      future.outcome = await this.isolate.send<Instance>('getObject', { objectId, count: FIRST_CHARS }, call).then(
        (value) => this.#describe(value, future.maxChars, call),
        (error: ToolError) => error,
      );
    this.emit('settled');
  }

  /** Ends the waits for futures that can no longer complete. */
  abandon(): void {
    for (const future of this.#futures.values())
      future.outcome ??= new ToolError('app_restarted', 'The app restarted or ended before the Future completed.', {
        hint: 'Check get_logs.',
      });
    this.emit('settled');
  }

  /** Code that does not compile has not run, so another scope can safely be tried. */
  async #run(expression: string, call: Call): Promise<{ value: Instance; library?: string }> {
    const { isolate } = this;
    const framework = isolate.findLibrary(FRAMEWORK_LIBRARY);
    let failure: ToolError | undefined;
    for (const library of [isolate.library, ...(framework ? [framework] : [])]) {
      try {
        const value = await isolate.send<Instance>(
          'evaluate',
          { targetId: library?.id, expression, disableBreakpoints: true },
          call,
        );
        return { value, library: library?.uri };
      } catch (error) {
        if (!(error instanceof VmError) || error.rpcCode !== COMPILE_ERROR) throw error;
        failure ??= compileError(error);
      }
    }
    throw failure;
  }

  async #describe(value: Instance, maxChars: number, call: Call): Promise<DartValue> {
    return {
      kind: value.kind,
      text: await new Values(this.isolate.service, this.isolate.id, maxChars, call).text(value),
    };
  }

  #thrown(text: string): ToolError {
    const { message, stack } = this.isolate.paths.splitStack(text.replace(/^Unhandled exception:\s*/, ''));
    const place = ownFrame(stack);
    return new ToolError('threw', `${message}${place ? `  ${place.file}:${place.line}` : ''}`, {
      hint: 'The code compiled and ran up to the throw.',
    });
  }
}
