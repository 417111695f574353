import { z } from 'zod';
import { formatBytes } from '../../../../shared/network/content.ts';
import type { Entry } from '../../../../shared/timeline/entry.ts';
import { isFailure, originOf, remarksOf, requestText } from '../format.ts';
import { mostFirst, tally } from '../../../base/tally.ts';
import { plural } from '../../../base/text.ts';
import { defineAlias } from '../../../calls/tool.ts';
import { defineTool, type ToolContext } from '../services.ts';
import { device, epoch, size } from '../../../calls/common-arguments.ts';
import { clearHistory, historyNotes, readHistory } from '../../../calls/history.ts';

type Request = Entry<'request'>;

const MAX_URL_CHARS = 200;
const MAX_COUNTED = 12;

function summarise(requests: Request[]): string[] {
  const line = (name: string, keyOf: (request: Request) => string | undefined) => {
    const counts = mostFirst(tally(requests.flatMap((request) => keyOf(request) || []))).map(
      ([key, count]) => `${key} x${count}`,
    );
    return counts.length
      ? [
          `${name}: ${counts.slice(0, MAX_COUNTED).join(', ')}${counts.length > MAX_COUNTED ? `, ${counts.length - MAX_COUNTED} more` : ''}`,
        ]
      : [];
  };
  const [slowest] = requests
    .filter(({ durationMs, method }) => durationMs && method !== 'WS')
    .sort((a, b) => (b.durationMs ?? 0) - (a.durationMs ?? 0));
  return [
    `${plural(requests.length, 'request')}, ${requests.filter(isFailure).length} failed${slowest ? `; slowest ${slowest.id}, ${slowest.durationMs} ms` : ''}`,
    ...line('method', ({ method }) => method),
    ...line('status', ({ status, state }) => (state === 'failed' ? state : String(status ?? state))),
    ...line('host', ({ url }) => originOf(url).replace(/^\w+:\/\//, '')),
    ...line('operation', ({ operation }) => operation),
    ...line('mocked by', ({ mockedBy, condition }) => mockedBy ?? condition),
  ];
}

function rows(requests: Request[], { vault }: ToolContext): string[] {
  const base = mostFirst(tally(requests.flatMap(({ url }) => originOf(url) || [])))[0]?.[0] ?? '';
  const severalApps = new Set(requests.map(({ app }) => app)).size > 1;
  const epochs = new Map<string | undefined, number | undefined>();
  const lines = requests.flatMap((request) => {
    const { id, app, durationMs, responseBody } = request;
    const restarted = epochs.has(app) && epochs.get(app) !== request.epoch;
    epochs.set(app, request.epoch);
    const remarks = remarksOf(request);
    const fields = [
      id,
      severalApps && app,
      requestText(request, vault, base, MAX_URL_CHARS),
      durationMs !== undefined && `${durationMs}ms`,
      responseBody?.bytes && formatBytes(responseBody.bytes),
      remarks.length && `(${remarks.join(', ')})`,
    ];
    return [
      ...(restarted ? [`── ${severalApps ? app : 'app'} restarted (epoch ${request.epoch}) ──`] : []),
      fields.filter(Boolean).join(' '),
    ];
  });
  return base ? [`paths are on ${base}`, ...lines] : lines;
}

/** The mock notice of each app that has one. */
function mockNotices(name: string | undefined, { apps, network, caller }: ToolContext): string[] {
  const chosen = apps.covered(caller, name);
  return chosen.flatMap((app) => {
    const notice = network.notice(app);
    return notice ? `note ${chosen.length > 1 ? `${app.id}: ` : ''}${notice}` : [];
  });
}

export const getNetworkRequests = defineTool({
  name: 'get_network_requests',
  group: 'network',
  description: "The app's newest requests and WebSockets, one a line.",
  effect: 'read',
  listed: true,
  input: z.strictObject({
    maxRequests: size.default(50),
    method: z.string().optional(),
    urlPattern: z.string().optional().describe('Part of the URL or GraphQL operation'),
    status: z.number().optional(),
    summary: z.boolean().default(false).describe('Counts only'),
    epoch,
    device,
  }),
  phrase: () => ['List the requests'],
  async run(input, context) {
    const { apps, network, timeline, vault, caller, call } = context;
    const chosen = apps.covered(caller, input.device);
    await network.flush(chosen, call);
    const all = (await readHistory('request', input, context)).filter(({ app }) => app);
    const wanted = input.urlPattern?.toLowerCase();
    const found = all.filter(
      ({ method, status, url, operation = '' }) =>
        (!input.method || method === input.method.trim().toUpperCase()) &&
        (input.status === undefined || status === input.status) &&
        (!wanted || `${vault.redact(url)}\n${operation}`.toLowerCase().includes(wanted)),
    );
    const gaps = chosen
      .filter((app) => app.isLive)
      .flatMap((app) =>
        network.gapsOf(app, timeline.cursor(caller, 'request', app.id)).map((gap) => ({ app: app.id, gap })),
      );
    return { found, total: all.length, gaps };
  },
  present({ found, total, gaps }, input, context) {
    const notes = [
      ...mockNotices(input.device, context),
      ...historyNotes('request', input.device, context),
      ...gaps.map(({ app, gap }) => `note ${app}: ${gap}`),
    ];
    if (!found.length) return [total ? `No request matches, out of ${total}.` : 'No requests.', ...notes].join('\n');
    if (input.summary) return [...notes, ...summarise(found)].join('\n');
    const shown = found.slice(-input.maxRequests);
    if (shown.length < found.length)
      notes.push(`note ${plural(found.length - shown.length, 'earlier request')} not shown; filter, or ask for more.`);
    return [...notes, ...rows(shown, context)].join('\n');
  },
});

export const searchNetwork = defineAlias(getNetworkRequests, {
  name: 'search_network',
  description: 'The requests whose URL or GraphQL operation holds a text, in any case.',
  input: z.strictObject({ urlPattern: z.string().min(1), maxResults: size.default(50), device }),
  map: ({ maxResults, ...rest }) => ({ ...rest, maxRequests: maxResults }),
});

export const clearNetwork = defineTool({
  name: 'clear_network',
  group: 'network',
  description:
    'Start your view of the requests afresh. The developer and other agents still see everything, and mocks stay.',
  effect: 'read',
  readOnly: false,
  input: z.strictObject({ device }),
  async run(input, context) {
    await context.network.flush(context.apps.list(), context.call);
    return { cleared: await clearHistory('request', input.device, context) };
  },
  present: ({ cleared }, input, context) =>
    [`Cleared ${plural(cleared, 'request')} from your view.`, ...mockNotices(input.device, context)].join('\n'),
});
