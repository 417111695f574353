import type { Entry } from '../../../../shared/timeline/entry.ts';
import type { MockRule } from '../commands/calls.ts';
import { nameRequest, pathOf } from '../run/evidence.ts';

/** What a mock matches for this request: its GraphQL operation, or else the end of its URL, so that the host may change. */
export const mockTarget = ({
  url,
  method,
  operation,
}: Entry<'request'>): Pick<MockRule, 'url' | 'method' | 'operation'> =>
  operation ? { operation: operation.split(',')[0], method } : { url: `*${pathOf(url)}`, method };

function answerOf({
  state,
  status,
  error,
  responseBody: body,
  responseHeaders = {},
}: Entry<'request'>): Partial<MockRule> | undefined {
  if (state === 'failed') return { networkError: error ?? 'Network request failed' };
  if (state !== 'done' || body?.truncated || (body?.bytes && body.text === undefined)) return undefined;
  const type = body?.contentType ?? responseHeaders['content-type'];
  return { status, headers: type ? { 'content-type': type } : undefined, body: body?.text ?? '' };
}

/** Mocks that answer as the server did. `missing` names the requests whose answers were not kept whole. */
export function recordedMocks(requests: Entry<'request'>[]): { rules: MockRule[]; missing: string[] } {
  const missing = new Set<string>();
  const answers = new Map<string, MockRule[]>();
  for (const request of requests.filter(({ method, sentBy }) => method !== 'WS' && !sentBy)) {
    const answer = answerOf(request);
    const target = mockTarget(request);
    const query = /\?[^#]*/.exec(request.url)?.[0] ?? '';
    // A masked query would match nothing.
    const url = target.url && target.url + (query.includes('[secret:') ? '' : query);
    const key = `${target.method} ${url ?? target.operation}`;
    if (answer) answers.set(key, [...(answers.get(key) ?? []), { ...target, url, ...answer }]);
    else missing.add(nameRequest(request));
  }
  // A later mock wins. So the last answer comes first and stands for good, and a longer URL follows one that is a part of it.
  const rules = [...answers.values()]
    .sort((a, b) => (a[0]?.url?.length ?? 0) - (b[0]?.url?.length ?? 0))
    .flatMap((sequence) => {
      const last = JSON.stringify(sequence.at(-1));
      const earlier = sequence.slice(0, sequence.findLastIndex((rule) => JSON.stringify(rule) !== last) + 1);
      return [...sequence.slice(-1), ...earlier.reverse().map((rule) => ({ ...rule, times: 1 }))];
    });
  // A query may hold a time or a random number, so the path alone gets an answer too.
  const fallbacks = new Map<string, MockRule>();
  for (const { url = '', times: _times, ...rule } of rules) {
    const [bare] = url.split('?');
    const key = `${rule.method} ${bare}`;
    if (bare !== url && !answers.has(key) && !fallbacks.has(key)) fallbacks.set(key, { url: bare, ...rule });
  }
  return { rules: [...fallbacks.values(), ...rules], missing: [...missing] };
}
