import { ToolError } from '../../../base/errors.ts';
import type { Vault } from '../../../vault/vault.ts';
import type { Variables } from '../format/evaluator.ts';
import { isRecord } from '../../../calls/arguments.ts';
import { secretIn } from '../../../calls/flow-steps.ts';
import { allSteps } from '../format/flow.ts';
import type { FlowRun } from './run.ts';

/** The variable that gives a secret its value: `password-1` is PASSWORD_1. */
export const variableOf = (secret: string): string => secret.toUpperCase().replace(/\W+/g, '_').replace(/^\d/, '_$&');

export const givenSecret = (secret: string, variables: Variables): string | undefined =>
  variables.get(variableOf(secret));

/**
 * The secret that a step's text stands for. A saved flow holds a secret of its `env` as a marker, so a marker counts
 * where the step, as `written`, names such a variable. One that came from the app is only text.
 */
export function declaredSecret(text: string, written: unknown, { flow, options }: FlowRun): string | undefined {
  const secret = secretIn(text);
  if (!secret) return undefined;
  const envs = [options.env, flow.env, ...allSteps(flow).flatMap(({ input, inner }) => [input.env, inner?.env])];
  const variableIn = (value: unknown) => /^\$\{\s*(\w+)\s*\}$/.exec(String(value))?.[1];
  // A subflow's variable may be given another's value.
  const names = new Set([variableIn(written)]);
  for (const name of names) {
    const values = envs.map((env) => (name && isRecord(env) ? env[name] : undefined));
    if (values.includes(text)) return secret;
    for (const value of values) names.add(variableIn(value));
  }
  return undefined;
}

/** Makes sure that the secret has a value, and that it is masked from here on. */
export function prepareSecret(secret: string, variables: Variables, vault: Vault): void {
  const given = givenSecret(secret, variables);
  if (given && !secretIn(given)) return void vault.learnPassword(given);
  try {
    vault.valueToType(secretIn(given) ?? secret);
  } catch (cause) {
    const name = variableOf(secret);
    throw new ToolError('bad_flow', `The secret ${secret} has no value.`, {
      hint: `Give ${name} in env, or set APPGLASS_SECRET_${name}.`,
      cause,
    });
  }
}
