import type { Runtime } from 'node:inspector';
import type { AppGlobal } from '../run/js-context.ts';
import type { CdpRequest } from '../run/protocol.ts';
import { invalidRequest, unsupported } from './cdp-error.ts';
import { compile, CompileFailure } from './compile.ts';
import type { ConsoleMessage, NativeConsole } from './console.ts';
import type { EvaluationMemory } from './evaluation-memory.ts';
import { RemoteObjects, type DescribeOptions } from './remote-objects.ts';

/** What all sessions share of one run. */
export interface Engine {
  global: AppGlobal;
  contextId: number;
  console: NativeConsole;
  /** Absent where Hermes keeps nothing of an evaluation. */
  memory?: EvaluationMemory;
  abort: () => void;
}

/** Other engines call this group `console`, a name that frees nothing here. */
const CONSOLE_GROUP = 'ConsoleObjectGroup';
const NO_POSITION = { exceptionId: 0, lineNumber: 0, columnNumber: 0 };

/** One session's Runtime domain, as Hermes has it. `awaitPromise` and `silent` are ignored. */
export class RuntimeDomain {
  #isEnabled = false;
  readonly #objects: RemoteObjects;

  constructor(
    private readonly engine: Engine,
    private readonly send: (message: object) => void,
  ) {
    this.#objects = new RemoteObjects(engine.global, engine.abort);
  }

  /** The history goes out before the answer, and without previews. */
  enable(): void {
    if (this.#isEnabled) return;
    this.#isEnabled = true;
    for (const message of this.engine.console.history) this.sendConsoleMessage(message, false);
  }

  sendConsoleMessage(message: ConsoleMessage, generatePreview = true): void {
    if (!this.#isEnabled) return;
    const args = message.args.map((arg) => {
      try {
        return this.#objects.describe(arg, { objectGroup: CONSOLE_GROUP, generatePreview });
      } catch {
        // A revoked or hostile proxy throws when it is looked at, and logging it must not.
        return { type: 'object', className: 'Object', description: 'Object' };
      }
    });
    const params = { ...message, args, executionContextId: this.engine.contextId };
    this.send({ method: 'Runtime.consoleAPICalled', params });
  }

  /** The reply's `result`. */
  handle({ method, params = {} }: CdpRequest): object {
    if (method === 'Runtime.evaluate') return this.#evaluate(String(params.expression), params);
    if (method === 'Runtime.callFunctionOn')
      return this.#callFunctionOn(params as Partial<Runtime.CallFunctionOnParameterType>);
    if (method === 'Runtime.getProperties')
      return this.#objects.properties(params.objectId, params.generatePreview === true);
    if (method === 'Runtime.enable') this.enable();
    else if (method === 'Runtime.disable') this.#isEnabled = false;
    else if (method === 'Runtime.releaseObject') this.#objects.release(params.objectId);
    else if (method === 'Runtime.releaseObjectGroup') this.#objects.releaseGroup(params.objectGroup);
    else if (method === 'Runtime.discardConsoleEntries') this.engine.console.discardHistory();
    else throw unsupported(method);
    return {};
  }

  #callFunctionOn(params: Partial<Runtime.CallFunctionOnParameterType>): object {
    const { objectId, executionContextId, functionDeclaration, arguments: given = [] } = params;
    const { global, contextId } = this.engine;
    if (!this.#isEnabled) throw invalidRequest('Runtime domain not enabled');
    if ((objectId === undefined) === (executionContextId === undefined))
      throw invalidRequest('The request must specify either object id or execution context id.');
    if ((executionContextId ?? contextId) !== contextId)
      throw invalidRequest(`unknown execution context id ${executionContextId}`);
    const target = objectId === undefined ? { value: global, group: undefined } : this.#objects.find(objectId);
    const held = given.map((arg) => (arg.objectId === undefined ? undefined : this.#objects.find(arg.objectId)));
    // Hermes writes plain arguments into the script that it compiles.
    const literals = given.map(
      ({ value, unserializableValue }) => unserializableValue ?? JSON.stringify(value) ?? 'undefined',
    );
    const options = { objectGroup: target.group, ...params };
    return this.#evaluate(`[(${functionDeclaration}),${literals.join()}]`, options, (compiled) => {
      const [task, ...values] = compiled as [(...args: unknown[]) => unknown, ...unknown[]];
      return Reflect.apply(
        task,
        target.value,
        held.map((arg, index) => (arg ? arg.value : values[index])),
      );
    });
  }

  #evaluate(source: string, options: DescribeOptions, finish = (value: unknown) => value): object {
    const { global, memory } = this.engine;
    try {
      const script = compile(source);
      const run = () => finish(script.runInContext(global, { displayErrors: false }));
      memory?.hold();
      return { result: this.#objects.describe(memory ? memory.measure(run) : run(), options) };
    } catch (thrown) {
      return this.#describeThrown(thrown, options);
    }
  }

  #describeThrown(thrown: unknown, { objectGroup }: DescribeOptions): object {
    if (thrown instanceof CompileFailure)
      return { result: { type: '' }, exceptionDetails: { ...NO_POSITION, text: thrown.message } };
    const exception = this.#objects.describe(thrown, { objectGroup, generatePreview: true });
    const text =
      exception.subtype === 'error'
        ? `${(thrown as Error).message}\n${exception.description}`
        : `${exception.description ?? String(exception.value)}\nno stack`;
    return { result: exception, exceptionDetails: { ...NO_POSITION, text, exception } };
  }
}
