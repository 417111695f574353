import { ToolError } from '../../../base/errors.ts';
import type { Vault } from '../../../vault/vault.ts';
import type { Variables } from '../format/evaluator.ts';
import { secretIn } from '../../../calls/flow-steps.ts';

/** The variable that gives a secret its value: `password-1` is PASSWORD_1. */
export const variableOf = (secret: string): string => secret.toUpperCase().replace(/\W+/g, '_').replace(/^\d/, '_$&');

export const givenSecret = (secret: string, variables: Variables): string | undefined =>
  variables.get(variableOf(secret));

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
