import { isExact, markNumbers, unmarkNumbers } from '../../../shared/exact-json.ts';
import type { MockSpec } from '../../../shared/network/mock.ts';
import { isContainer, keysAt } from '../../../shared/network/path.ts';
import type { ArmedRule } from '../../../shared/probe/network.ts';
import type { PathStep } from '../../../shared/probe/stores.ts';
import { fromJson, toJson } from '../builtins.ts';
import { withBody, type Answer } from './answer.ts';

/** An answer as rules have changed it, and a note on any change that could not be made. */
export interface Tampered {
  answer: Answer;
  note?: string;
}

export interface Tamper {
  /** Whether the real body must be read as text. If not, it is left as it is. */
  needsText: boolean;
  apply(real: Answer): Tampered;
}

export const editsBody = ({ set, remove, bodyReplace }: MockSpec): boolean =>
  !!set || !!remove || bodyReplace !== undefined;

/** Undefined for text that is not JSON. `printJson` gives its numbers back digit for digit. */
export function parseJson(text: string): unknown {
  try {
    return fromJson(markNumbers(text));
  } catch {
    return undefined;
  }
}

export const printJson = (value: unknown): string => unmarkNumbers(toJson(value));

/** Calls `change` at each place that a path names, and returns how many there were. */
function visit(
  holder: unknown,
  [step = null, ...rest]: PathStep[],
  creates: boolean,
  change: (holder: Record<string, unknown>, key: string) => void,
): number {
  if (!isContainer(holder) || isExact(holder)) return 0;
  let count = 0;
  // From the end, so that removing an item moves none that is still to come.
  for (const key of keysAt(holder, step).reverse()) {
    const exists = Object.prototype.hasOwnProperty.call(holder, key);
    const fits = !Array.isArray(holder) || (/^\d+$/.test(key) && Number(key) <= holder.length);
    if (!exists && !(creates && fits)) continue;
    if (rest.length) {
      if (creates && rest.indexOf(null) < 0 && (!exists || holder[key] === null))
        holder[key] = rest[0] === '0' ? [] : {};
      count += visit(holder[key], rest, creates, change);
    } else {
      change(holder, key);
      count++;
    }
  }
  return count;
}

function editJson(
  text: string,
  { spec: { set = {}, remove = [] }, steps }: ArmedRule,
): { text: string; note?: string } {
  const json = parseJson(text);
  if (json === undefined) return { text, note: 'the body is not JSON, so set and remove changed nothing' };
  const unset = Object.keys(set).filter(
    (path) => !visit(json, steps[path] ?? [], true, (holder, key) => (holder[key] = fromJson(toJson(set[path])))),
  );
  const kept = remove.filter(
    (path) =>
      !visit(json, steps[path] ?? [], false, (holder, key) =>
        Array.isArray(holder) ? holder.splice(Number(key), 1) : delete holder[key],
      ),
  );
  const missed = unset.concat(kept);
  return { text: printJson(json), note: missed.length ? `the body has no ${missed.join(', ')}` : undefined };
}

export function tamperWith(rule: ArmedRule): Tamper {
  const { spec, statusText } = rule;
  const { status, set, remove, bodyReplace } = spec;
  return {
    needsText: editsBody(spec),
    apply(real) {
      const headers = { ...real.headers, ...spec.headers };
      const answer = { ...real, headers, ...(status && { status, statusText }) };
      if (!editsBody(spec)) return { answer };
      delete headers['content-encoding'];
      const body = bodyReplace ?? (real.body as string);
      const { text, note } = (set ?? remove) ? editJson(body, rule) : { text: body, note: undefined };
      // The length in the answer to HEAD is that of a body which is not there.
      return { answer: text === real.body ? answer : withBody(answer, text), note };
    },
  };
}
