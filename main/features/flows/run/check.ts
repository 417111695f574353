import type { Vault } from '../../../vault/vault.ts';
import { checkExpressions, hasPlaceholder, unsetVariable } from '../format/expressions.ts';
import { allSteps, stepsOf, type Body, type Flow, type Place } from '../format/flow.ts';
import { at } from '../format/load.ts';
import { prepareSecret, variableOf } from './secrets.ts';

/** Refuses a flow that is sure to need a variable or a secret that it has not been given. */
export function checkVariables(flow: Flow, env: Record<string, string>, vault?: Vault): void {
  const saved = allSteps(flow).flatMap(({ input }) => (typeof input.saveAs === 'string' ? input.saveAs : []));

  function checkBody(body: Body, outer: Set<string>, place: Place): void {
    const known = new Set(outer);
    const need = (data: unknown, where: Place) =>
      at(where, () => {
        const missing = checkExpressions(data).find((name) => !known.has(name));
        if (missing) throw unsetVariable(missing);
      });
    for (const [name, value] of Object.entries(body.env)) {
      need(value, place);
      known.add(name);
    }
    need(body.appId, place);
    for (const step of stepsOf(body)) {
      const { when, while: _, condition: _condition, ...input } = step.input;
      if (when) continue;
      need(input, step);
      const secret = String(input.name);
      const isDefinedInFlow = known.has(variableOf(secret)) && !Object.hasOwn(env, variableOf(secret));
      if (vault && step.command === 'inputFromVault' && !hasPlaceholder(secret) && !isDefinedInFlow)
        at(step, () => prepareSecret(secret, new Map(Object.entries(env)), vault));
      if (step.inner) checkBody(step.inner, new Set([...known, ...Object.keys(input.env ?? {})]), step);
    }
  }

  checkBody(flow, new Set([...Object.keys(env), ...saved]), { file: flow.file, line: 1 });
}
