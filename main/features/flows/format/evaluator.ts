import vm from 'node:vm';
import { hasCode, ToolError } from '../../../base/errors.ts';
import { LIMITS } from './flow.ts';
import { operandName, parseExpression, type Value } from './parse-expression.ts';

export type Variables = ReadonlyMap<string, string>;

const TIMEOUT_MS = 2000;

const tooMuch = (problem: string) => new ToolError('bad_flow', problem, { hint: 'Check its variables.' });

/** Evaluates the expressions of one step, or of one `env`, within one allowance of work and memory. */
export class Evaluator {
  #context?: vm.Context;
  #computed = 0;
  #charsRead = 0;

  constructor(private readonly variables: Variables) {}

  evaluate(source: string): Value {
    const { code, operands, isPlain } = parseExpression(source);
    const values = operands.map((operand) => ('literal' in operand ? operand.literal : this.#read(operand.variable)));
    return isPlain ? values[0] : this.#run(code, values);
  }

  /** No operator makes a text longer than its operands together, so this bounds the memory too. */
  #read(name: string): Value {
    const value = this.variables.get(name);
    this.#charsRead += value?.length ?? 0;
    if (this.#charsRead <= LIMITS.textChars) return value;
    throw tooMuch(`The variables that are used here hold more than ${LIMITS.textChars} characters in all.`);
  }

  #run(code: string, values: Value[]): Value {
    if (++this.#computed > LIMITS.computedAtOnce)
      throw tooMuch(`More than ${LIMITS.computedAtOnce} expressions are to be computed at once.`);
    // A global with a prototype would lead to the engine's own `Function`.
    const context = (this.#context ??= vm.createContext(Object.create(null) as object, {
      codeGeneration: { strings: false, wasm: false },
    }));
    for (const [index, value] of values.entries()) context[operandName(index)] = value;
    try {
      return vm.runInContext(code, context, { timeout: TIMEOUT_MS }) as Value;
    } catch (error) {
      throw hasCode(error, 'ERR_SCRIPT_EXECUTION_TIMEOUT')
        ? tooMuch(`An expression took more than ${TIMEOUT_MS} ms.`)
        : error;
    }
  }
}
