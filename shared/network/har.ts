import type { Entry as HarEntry, Har, PostData, Response } from 'har-format';
import type { Entry } from '../timeline/entry.ts';
import type { Body } from '../timeline/request.ts';
import { StandIns } from './stand-ins.ts';

const pairs = (entries: Iterable<[string, string]>) => Array.from(entries, ([name, value]) => ({ name, value }));
const commentOf = (body?: Body) => body?.note ?? (body?.truncated ? 'Only the start was kept.' : undefined);

/** Chrome adds the reason for a failure to the response. */
type ChromeEntry = HarEntry & { response: Response & { _error?: string } };

function toPostData(sent: Body): PostData {
  const common = { mimeType: sent.contentType ?? '', comment: commentOf(sent) };
  return sent.parts
    ? { ...common, params: sent.parts.map(({ bytes: _bytes, ...part }) => part) }
    : { ...common, text: sent.text ?? '' };
}

function toHarEntry(request: Entry<'request'>): ChromeEntry {
  const {
    url,
    time,
    durationMs = 0,
    waitMs = durationMs,
    requestBody: sent,
    responseBody: received,
    responseHeaders = {},
  } = request;
  const common = { httpVersion: '', cookies: [], headersSize: -1 };
  const wait = Math.min(waitMs, durationMs);
  return {
    startedDateTime: new Date(time).toISOString(),
    time: durationMs,
    request: {
      ...common,
      url,
      method: request.method === 'WS' ? 'GET' : request.method,
      headers: pairs(Object.entries(request.requestHeaders)),
      queryString: pairs(new URLSearchParams(/\?([^#]*)/.exec(url)?.[1])),
      bodySize: sent ? (sent.bytes ?? -1) : 0,
      postData: sent && toPostData(sent),
    },
    response: {
      ...common,
      status: request.status ?? 0,
      statusText: '',
      headers: pairs(Object.entries(responseHeaders)),
      content: {
        size: received?.bytes ?? 0,
        mimeType: received?.contentType ?? '',
        text: received?.text,
        comment: commentOf(received),
      },
      redirectURL: request.finalUrl ?? '',
      bodySize: received?.bytes ?? -1,
      _error: request.error,
    },
    cache: {},
    timings: { send: 0, wait, receive: durationMs - wait },
    comment: request.mockedBy
      ? `Mocked by ${request.mockedBy}.`
      : request.condition && `Simulated as ${request.condition}.`,
    _webSocketMessages: request.frames?.map((frame) => ({
      type: frame.sent ? 'send' : 'receive',
      time: (time + frame.atMs) / 1000,
      opcode: frame.text === undefined ? 2 : 1,
      data: frame.text ?? '',
    })),
  };
}

/** Changes each text of a request that may hold personal data. */
function mapTexts(request: Entry<'request'>, change: (text: string) => string): Entry<'request'> {
  const { url, finalUrl, requestHeaders, responseHeaders = {}, requestBody, responseBody, frames } = request;
  const inHeaders = (headers: Record<string, string>) =>
    Object.fromEntries(Object.entries(headers).map(([name, value]) => [name, change(value)]));
  const inField = (name: string, value: string) =>
    new URLSearchParams(change(new URLSearchParams([[name, value]]).toString())).get(name) ?? value;
  const inBody = (body?: Body) =>
    body && {
      ...body,
      text: body.text && change(body.text),
      parts: body.parts?.map((part) => ({ ...part, value: part.value && inField(part.name, part.value) })),
    };
  return {
    ...request,
    url: change(url),
    finalUrl: finalUrl && change(finalUrl),
    requestHeaders: inHeaders(requestHeaders),
    responseHeaders: inHeaders(responseHeaders),
    requestBody: inBody(requestBody),
    responseBody: inBody(responseBody),
    frames: frames?.map((frame) => ({ ...frame, text: frame.text && change(frame.text) })),
  };
}

function withStandIns(requests: Entry<'request'>[]): Entry<'request'>[] {
  const standIns = new StandIns(
    requests.flatMap(({ url, requestBody, responseBody, frames = [] }) =>
      [{ text: url }, requestBody, responseBody, ...frames].flatMap((part) => part?.text ?? []),
    ),
  );
  return requests.map((request) => mapTexts(request, (text) => standIns.replace(text)));
}

/** HTTP Archive 1.2, with Chrome's fields for errors and WebSocket frames. It is made to be shared, so it has stand-ins for personal data. */
export const toHar = (requests: Entry<'request'>[], version: string): string =>
  JSON.stringify(
    {
      log: { version: '1.2', creator: { name: 'Appglass', version }, entries: withStandIns(requests).map(toHarEntry) },
    } satisfies Har,
    null,
    2,
  );
