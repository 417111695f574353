// A GraphQL batch is a list of operations, answered by a list in the same order. Mocks take some, and the server gets the rest.
import type { MockSpec } from '../../../shared/network/mock.ts';
import { percentDecoded } from '../../../shared/network/url.ts';
import type { ArmedRule } from '../../../shared/probe/network.ts';
import { answerOf, withBody, type Answer } from './answer.ts';
import type { Outgoing } from './exchange.ts';
import { parseJson, printJson, tamperWith, type Tamper, type Tampered } from './tamper.ts';

export interface Batch {
  items: unknown[];
  /** The same request with other items. */
  with(items: unknown[]): Pick<Outgoing, 'url' | 'body'>;
}

/** The rule for each operation of a batch, where it has one of its own. */
export type Slots = (ArmedRule | undefined)[];

const IN_URL = /([?&]query=)([^&#]*)/;

export const isList = (text = ''): boolean => /^\s*\[/.test(text);

export function batchOf({ url, body }: Pick<Outgoing, 'url' | 'body'>): Batch | undefined {
  const text = typeof body === 'string' ? body : percentDecoded(IN_URL.exec(url)?.[2]?.replace(/\+/g, ' ') ?? '');
  const items = isList(text) && parseJson(text);
  if (!Array.isArray(items)) return undefined;
  return {
    items,
    with: (kept) =>
      typeof body === 'string'
        ? { url, body: printJson(kept) }
        : { url: url.replace(IN_URL, (_all, name: string) => name + encodeURIComponent(printJson(kept))) },
  };
}

/** Whether a rule speaks of one operation's result. A failure, a list, or a path that starts with an index is about the whole answer. */
export function fitsSlot({ spec, steps }: ArmedRule): boolean {
  const { mode, status = 200, body = '', bodyReplace, networkError } = spec;
  if (networkError !== undefined) return false;
  if (mode !== 'tamper') return status < 300 && /^\s*\{/.test(body);
  const isIndexed = Object.keys(steps).some((path) => /^-?\d*$/.test(steps[path]?.[0] ?? ''));
  return !isIndexed && (bodyReplace === undefined || /^\s*\{/.test(bodyReplace));
}

export const answersSlot = (rule?: { spec: MockSpec }): boolean => rule !== undefined && rule.spec.mode !== 'tamper';

/** The answer to the whole batch, from the answer to the operations that no rule answers. */
export function merge(rest: Answer, slots: Slots): Tampered {
  const results = parseJson(rest.body as string);
  const sentCount = slots.filter((rule) => !answersSlot(rule)).length;
  if (!Array.isArray(results) || (results.length !== sentCount && results.length !== slots.length))
    return { answer: rest, note: 'the answer is not a list of results, so no operation of the batch was changed' };
  let answer = rest;
  let note: string | undefined;
  const texts = slots.map((rule, at) => {
    const result: unknown = results.length === slots.length ? results[at] : results[sentBefore(slots, at)];
    if (!rule) return printJson(result);
    const { body, headers } = rule.spec;
    if (answersSlot(rule)) {
      answer = { ...answer, headers: { ...answer.headers, ...headers } };
      return body;
    }
    const changed = tamperWith(rule).apply({ ...answer, body: printJson(result) });
    ({ answer } = changed);
    note ??= changed.note;
    return answer.body as string;
  });
  return { answer: withBody(answer, `[${texts.join(',')}]`), note };
}

const sentBefore = (slots: Slots, at: number) => slots.slice(0, at).filter((rule) => !answersSlot(rule)).length;

/** The answer to a batch of which nothing is left to send. */
export const answerAll = (slots: ArmedRule[]): Answer =>
  merge({ ...answerOf(slots[0] as ArmedRule), body: '[]' }, slots).answer;

/** `whole` is a rule for the request as a whole, which sees the merged answer. */
export const tamperWithSlots = (slots: Slots, whole?: Tamper): Tamper => ({
  needsText: true,
  apply(real) {
    const merged = merge(real, slots);
    const changed = whole?.apply(merged.answer) ?? merged;
    return { answer: changed.answer, note: merged.note ?? changed.note };
  },
});
