import type { Operation } from '../../../shared/network/graphql.ts';
import { matches, type RequestLine } from '../../../shared/network/match.ts';
import { stopsRequests } from '../../../shared/network/mock.ts';
import { BLOCKED_WRITE, isWrite } from '../../../shared/network/writes.ts';
import type { ArmedRule, NetworkSettings } from '../../../shared/probe/network.ts';
import { Listeners } from '../listeners.ts';
import { answerOf, type Answer } from './answer.ts';
import {
  answerAll,
  answersSlot,
  batchOf,
  fitsSlot,
  isList,
  merge,
  tamperWithSlots,
  type Batch,
  type Slots,
} from './batch.ts';
import type { Outgoing } from './exchange.ts';
import { editsBody, tamperWith, type Tamper } from './tamper.ts';

/** What happens to a request after `delayMs`: it fails, is answered, has its answer tampered with, or goes on as it is. */
export interface Plan {
  /** The rules that it uses, once for each hit. A batch can use several. */
  used?: ArmedRule[];
  condition?: 'offline' | 'slow';
  delayMs: number;
  error?: string;
  answer?: Answer;
  tamper?: Tamper;
  /** What is sent of a batch, when mocks answer some of its operations. */
  rest?: Pick<Outgoing, 'url' | 'body'>;
  /** The places in the batch of the operations that are left out of `rest`. */
  stoppedOperations?: number[];
}

type Request = RequestLine & { operations: Operation[]; body?: unknown };

/** The rule for a request as a whole, and those for single operations of its batch. */
interface Choice {
  whole?: ArmedRule;
  slots: Slots;
}

const tampers = ({ spec }: ArmedRule) => editsBody(spec) || Boolean(spec.status ?? spec.headers);

function effectOf({ whole, slots }: Choice, batch?: Batch): Partial<Plan> {
  const { networkError } = whole?.spec ?? {};
  if (networkError !== undefined) return { error: networkError || 'Network request failed' };
  const hasSlots = slots.some((rule) => rule && (answersSlot(rule) || tampers(rule)));
  if (whole && stopsRequests(whole.spec))
    return { answer: hasSlots ? merge(answerOf(whole), slots).answer : answerOf(whole) };
  const tamper = whole && tampers(whole) ? tamperWith(whole) : undefined;
  if (!batch || !hasSlots) return { tamper };
  const unanswered = batch.items.filter((_item, at) => !answersSlot(slots[at]));
  if (!unanswered.length) return { answer: answerAll(slots as ArmedRule[]) };
  const stoppedOperations = slots.map((_rule, at) => at).filter((at) => answersSlot(slots[at]));
  return {
    tamper: tamperWithSlots(slots, tamper),
    ...(stoppedOperations.length > 0 && { rest: batch.with(unanswered), stoppedOperations }),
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
    return (
      blocksWrites || rules.some(({ spec: { operation, url = '' } }) => operation !== undefined || /^\w+$/.test(url))
    );
  }

  /** Counts as a hit of each rule that it uses. */
  plan(request: Request): Plan | undefined {
    const { rules, condition, blocksWrites } = this.settings;
    const batch = rules.length && request.operations.length ? batchOf(request) : undefined;
    const choice = batch ? this.chooseEach(request) : { whole: this.find(request), slots: [] };
    const effect = effectOf(choice, batch);
    const needsNetwork = !effect.answer && !effect.error;
    if (condition?.mode === 'offline' && needsNetwork)
      return { condition: 'offline', delayMs: 0, error: 'Network request failed' };
    const sent = request.operations.filter((_operation, at) => !answersSlot(choice.slots[at]));
    if (blocksWrites && needsNetwork && isWrite(request.method, sent)) return { delayMs: 0, error: BLOCKED_WRITE };
    const plan: Plan =
      condition?.mode === 'slow' ? { condition: 'slow', delayMs: condition.latencyMs } : { delayMs: 0 };
    const used = choice.slots.concat(choice.whole).filter((rule) => rule !== undefined);
    if (!used.length) return plan.condition && plan;
    for (const { key } of used) this.hits[key] = (this.hits[key] ?? 0) + 1;
    return { ...plan, ...effect, used, delayMs: plan.delayMs + Math.max(...used.map(({ spec }) => spec.delayMs ?? 0)) };
  }

  /** `taken` are the hits that the same request is about to count. */
  private find(request: RequestLine, taken: Slots = []): ArmedRule | undefined {
    const hitsOf = (rule: ArmedRule) => (this.hits[rule.key] ?? 0) + taken.filter((other) => other === rule).length;
    return this.settings.rules.find(
      (rule) => hitsOf(rule) < (rule.spec.times ?? Infinity) && matches(rule.spec, request),
    );
  }

  /** Each operation takes its own first rule. Of those that are about the whole request, one that stops it comes first. */
  private chooseEach({ method, url, operations }: Request): Choice {
    const slots: Slots = [];
    const found = operations.map(({ name }) => {
      const rule = this.find({ method, url, operation: name }, slots);
      const isOwn = rule && fitsSlot(rule) && !matches(rule.spec, { method, url });
      slots.push(isOwn ? rule : undefined);
      return isOwn ? undefined : rule;
    });
    const wholes = this.settings.rules.filter((rule) => found.indexOf(rule) >= 0);
    const stopping = wholes.find(({ spec }) => stopsRequests(spec));
    return { whole: stopping ?? wholes[0], slots: !stopping || isList(stopping.spec.body) ? slots : [] };
  }
}
