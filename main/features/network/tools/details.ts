import { z } from 'zod';
import { formatBytes } from '../../../../shared/network/content.ts';
import type { Entry } from '../../../../shared/timeline/entry.ts';
import type { Body, FormPart, SocketFrame } from '../../../../shared/timeline/request.ts';
import { parsePath } from '../../../base/value-path.ts';
import { remarksOf, requestText } from '../format.ts';
import { ToolError } from '../../../base/errors.ts';
import { cut, hang, oneLine, plural, quote } from '../../../base/text.ts';
import { defineTool, type ToolContext } from '../services.ts';
import { mappedStack } from '../../../runtimes/mapped-stack.ts';
import { ownFrame } from '../../../timeline/logs.ts';
import { device, MAX_REQUESTED_CHARS, size, verbose } from '../../../calls/common-arguments.ts';
import { describeShape, parseJson, printJson, select } from '../query.ts';

type Request = Entry<'request'>;

const MAX_URL_CHARS = 2000;
const MAX_HEADER_CHARS = 500;
/** Headers that say nothing about the app or its API. */
const ROUTINE_HEADER = /^(date|connection|keep-alive|transfer-encoding|content-length|host|sec-.*)$/;

function partLine({ name, value, fileName, contentType, bytes }: FormPart): string {
  const about = [
    fileName !== undefined && `file ${quote(fileName)}`,
    contentType,
    bytes !== undefined && formatBytes(bytes),
  ];
  return oneLine(`  ${name} = ${value === undefined ? about.filter(Boolean).join(' ') : quote(value)}`);
}

/** A body under a line that gives its size. JSON loses its indentation, and when it is cut its keys are named. */
export function bodyLines(body: Body | undefined, maxChars: number, howToGetTheRest: string): string[] {
  if (!body) return [];
  const { text, parts, bytes, contentType, truncated, note } = body;
  if (parts)
    return [
      `form with ${plural(parts.length, 'part')}${truncated ? ', and more that were not kept' : ''}`,
      cut(parts.map(partLine).join('\n'), maxChars, howToGetTheRest),
    ];
  if (text === undefined)
    return [
      oneLine(
        `body ${[contentType, bytes !== undefined && formatBytes(bytes)].filter(Boolean).join(' ')}: ${note ?? 'not kept'}`,
      ),
    ];
  if (!text && !truncated) return ['empty body'];
  const json = parseJson(text);
  const shown = json === undefined ? text : printJson(json);
  const about = [
    bytes && formatBytes(bytes),
    truncated && '(only its start was kept)',
    json !== undefined && shown.length > maxChars && `is ${describeShape(json)}`,
  ];
  return [oneLine(['body', ...about].filter(Boolean).join(' ')), `  ${hang(cut(shown, maxChars, howToGetTheRest))}`];
}

/** The newest frames that fit. */
function frameLines({ frames = [], frameCount = 0 }: Request, maxChars: number): string[] {
  const line = ({ sent, atMs, text, bytes = 0 }: SocketFrame) =>
    `  ${atMs}ms ${sent ? 'sent' : 'got'} ${text === undefined ? `binary ${formatBytes(bytes)}` : hang(cut(text, maxChars))}`;
  const lines: string[] = [];
  for (let chars = 0, at = frames.length - 1; at >= 0 && chars < maxChars; at--) {
    lines.unshift(line(frames[at] as SocketFrame));
    chars += lines[0]?.length ?? 0;
  }
  return frameCount
    ? [lines.length < frameCount ? `newest ${lines.length} of ${frameCount} frames` : 'frames', ...lines]
    : [];
}

export function headLines(request: Request, { vault }: ToolContext): string[] {
  const { id, durationMs, waitMs, redirects, finalUrl } = request;
  const remarks = remarksOf({ ...request, finalUrl: undefined, sentBy: undefined });
  const timing =
    durationMs === undefined
      ? ''
      : ` ${durationMs}ms${waitMs !== undefined && durationMs - waitMs >= 50 ? ` (headers after ${waitMs}ms)` : ''}`;
  const hops =
    redirects?.map(({ status, url }) => `redirected (${status}) to ${url}`) ??
    (finalUrl ? [`redirected to ${finalUrl}`] : []);
  return [
    `${id} ${requestText(request, vault, '', MAX_URL_CHARS)}${timing}${remarks.length ? ` (${remarks.join(', ')})` : ''}`,
    ...hops.map(oneLine),
  ];
}

export function mockNoticeOf({ app: id }: Request, { apps, network }: ToolContext): string[] {
  const app = apps.list().find((known) => known.id === id);
  const notice = app && network.notice(app);
  return notice ? [`note ${notice}`] : [];
}

function queried(body: Body | undefined, side: string, query: string, maxChars: number): string {
  const steps = parsePath(query);
  const json = body?.parts ?? parseJson(body?.text ?? '');
  if (json !== undefined)
    return cut(printJson(select(json, steps)), maxChars, 'narrow `query`, or raise maxBodyLength');
  const why = body?.truncated
    ? 'was too large to keep whole'
    : body?.text
      ? 'is not JSON'
      : body?.note
        ? `is ${body.note}`
        : 'is missing or empty';
  throw new ToolError('not_json', `The ${side} body ${why}, so it cannot be queried.`, {
    hint: 'Leave `query` out, or choose the other side with `include`.',
  });
}

export const getRequestDetails = defineTool({
  name: 'get_request_details',
  group: 'network',
  description: "One request's headers, bodies, frames and source line; with `query`, only that part of the response.",
  effect: 'read',
  listed: true,
  input: z.strictObject({
    requestId: z.string(),
    query: z.string().optional().describe('JSON path, e.g. items[*].id'),
    include: z.enum(['request', 'response', 'both']).optional(),
    maxBodyLength: size.default(2000),
    verbose,
    device,
  }),
  async run(input, context) {
    const { apps, network, vault, call } = context;
    const owner = apps.list().filter(({ id }) => id === network.get(input.requestId).app);
    if (input.device && !apps.match(input.device).some((app) => owner.includes(app)))
      throw new ToolError('unknown_id', `${input.requestId} is not a request of ${input.device}.`, {
        hint: 'Leave `device` out: ids are unique.',
      });
    await Promise.all([network.flush(owner, call), owner[0]?.runtime?.flush(call)]);
    const request = vault.redactData(network.get(input.requestId));
    const stack = input.query === undefined ? await mappedStack(request, apps.runtimes, call) : [];
    return { request, place: ownFrame(stack) };
  },
  present({ request, place }, input, context) {
    const { query } = input;
    const maxChars = input.verbose ? MAX_REQUESTED_CHARS : input.maxBodyLength;
    const include =
      input.include ??
      (query === undefined ? 'both' : !request.responseBody && request.requestBody ? 'request' : 'response');
    const sides = (['request', 'response'] as const).filter((side) => include === 'both' || include === side);
    function sideLines(side: 'request' | 'response'): string[] {
      const body = request[`${side}Body`];
      // With both sides, the query is for the response.
      if (query !== undefined && side === sides.at(-1))
        return [`${side} ${oneLine(query)}`, `  ${queried(body, side, query, maxChars)}`];
      const headers = Object.entries(request[`${side}Headers`] ?? {}).filter(
        ([name]) => input.verbose || !ROUTINE_HEADER.test(name),
      );
      return [
        ...(headers.length ? [`${side} headers`] : []),
        ...headers.map(
          ([name, value]) => `  ${hang(`${name}: ${cut(value, input.verbose ? maxChars : MAX_HEADER_CHARS)}`)}`,
        ),
        ...bodyLines(body, maxChars, 'use `query`, or raise maxBodyLength').map((line, at) =>
          at ? line : `${side} ${line}`,
        ),
      ];
    }
    const lines = [
      ...headLines(request, context),
      ...mockNoticeOf(request, context),
      ...(place ? [`from ${place.file}:${place.line}`] : []),
      ...sides.flatMap(sideLines),
      ...frameLines(request, maxChars),
    ];
    return { text: lines.join('\n'), maxChars: 2 * maxChars + 10_000 };
  },
});
