import type { Operation } from '../../../shared/network/graphql.ts';
import { matches, type RequestLine } from '../../../shared/network/match.ts';
import { stopsRequests, type MockSpec } from '../../../shared/network/mock.ts';
import { isContainer, keysAt } from '../../../shared/network/path.ts';
import { BLOCKED_WRITE, isWrite } from '../../../shared/network/writes.ts';
import type { ArmedRule, NetworkSettings } from '../../../shared/probe/network.ts';
import type { PathStep } from '../../../shared/probe/stores.ts';
import { fromJson, toJson } from '../builtins.ts';
import { Listeners } from '../listeners.ts';

/** A response that a mock made or changed. The body is the real one's own value where the mock left it alone. */
export interface Answer {
  status: number;
  headers: Record<string, string>;
  body: string | Blob | ArrayBuffer;
}

/** What happens to a request after `delayMs`: it fails, is answered, has its answer tampered with, or goes on as it is. */
export interface Plan {
  mockedBy?: string;
  condition?: 'offline' | 'slow';
  delayMs: number;
  error?: string;
  answer?: Answer;
  tamper?: ArmedRule;
}

export const editsBody = ({ set, remove, bodyReplace }: MockSpec): boolean =>
  !!set || !!remove || bodyReplace !== undefined;

function answerOf({ status = 200, headers, body = '' }: MockSpec): Answer {
  return {
    status,
    body,
    headers: { 'content-type': /^\s*[[{]/.test(body) ? 'application/json' : 'text/plain', ...headers },
  };
}

export class Rules {
  readonly changes = new Listeners();
  settings: NetworkSettings = { rules: [], devPorts: [] };
  private hits: Record<string, number> = {};

  set(settings: NetworkSettings): void {
    const hits: Record<string, number> = {};
    // The engine's count lags behind ours, but covers earlier runs.
    for (const rule of settings.rules) hits[rule.key] = Math.max(rule.hits, this.hits[rule.key] ?? 0);
    this.hits = hits;
    this.settings = settings;
    this.changes.emit();
  }

  /** Changes when a rule or a condition comes or goes, and is empty when there is none. */
  get signature(): string {
    const { rules, condition, blocksWrites } = this.settings;
    return rules.map(({ key }) => key).join() + (condition?.mode ?? '') + (blocksWrites ? 'writes' : '');
  }

  /** Whether a rule can only be matched against a request's body. */
  get needBodies(): boolean {
    const { rules, blocksWrites = false } = this.settings;
    return blocksWrites || rules.some(({ spec }) => spec.operation !== undefined);
  }

  /** Counts as a hit of the rule that it uses. */
  plan(request: RequestLine & { operations: Operation[] }): Plan | undefined {
    const { rules, condition, blocksWrites } = this.settings;
    const rule = rules.find(
      ({ key, spec }) => (this.hits[key] ?? 0) < (spec.times ?? Infinity) && matches(spec, request),
    );
    const needsNetwork = !rule || !stopsRequests(rule.spec);
    if (condition?.mode === 'offline' && needsNetwork)
      return { condition: 'offline', delayMs: 0, error: 'Network request failed' };
    if (blocksWrites && needsNetwork && isWrite(request.method, request.operations))
      return { delayMs: 0, error: BLOCKED_WRITE };
    const plan: Plan =
      condition?.mode === 'slow' ? { condition: 'slow', delayMs: condition.latencyMs } : { delayMs: 0 };
    if (!rule) return plan.condition && plan;
    const { id, key, spec } = rule;
    this.hits[key] = (this.hits[key] ?? 0) + 1;
    plan.mockedBy = id;
    plan.delayMs += spec.delayMs ?? 0;
    if (spec.networkError !== undefined) plan.error = spec.networkError || 'Network request failed';
    else if (spec.mode !== 'tamper') plan.answer = answerOf(spec);
    else if (editsBody(spec) || spec.status || spec.headers) plan.tamper = rule;
    return plan;
  }
}

/** Calls `change` at each place that a path names, and returns how many there were. */
function visit(
  holder: unknown,
  [step = null, ...rest]: PathStep[],
  creates: boolean,
  change: (holder: Record<string, unknown>, key: string) => void,
): number {
  if (!isContainer(holder)) return 0;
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
  let json: unknown;
  try {
    json = fromJson(text);
  } catch {
    return { text, note: 'the body is not JSON, so set and remove changed nothing' };
  }
  const unset = Object.keys(set).filter(
    (path) => !visit(json, steps[path] ?? [], true, (holder, key) => (holder[key] = set[path])),
  );
  const kept = remove.filter(
    (path) =>
      !visit(json, steps[path] ?? [], false, (holder, key) =>
        Array.isArray(holder) ? holder.splice(Number(key), 1) : delete holder[key],
      ),
  );
  const missed = unset.concat(kept);
  return { text: toJson(json), note: missed.length ? `the body has no ${missed.join(', ')}` : undefined };
}

/** The real answer as a rule changes it, and a note on any change that could not be made. */
export function tamper(real: Answer, rule: ArmedRule): { answer: Answer; note?: string } {
  const { spec } = rule;
  const answer = {
    status: spec.status ?? real.status,
    headers: { ...real.headers, ...spec.headers },
    body: spec.bodyReplace ?? real.body,
  };
  if (editsBody(spec)) for (const name of ['content-length', 'content-encoding']) delete answer.headers[name];
  if (!spec.set && !spec.remove) return { answer };
  const { text, note } = editJson(answer.body as string, rule);
  return { answer: { ...answer, body: text }, note };
}
