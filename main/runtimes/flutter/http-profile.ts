import { LRUCache } from 'lru-cache';
import { MAX_BODY_BYTES } from '../../../shared/network/content.ts';
import type { RawBody, RequestNews } from '../../../shared/probe/network.ts';
import type { Call } from '../../base/call.ts';
import { KeyedQueue } from '../../base/queue.ts';
import type { NetworkCapability, RequestSink } from '../network.ts';
import type { MainIsolate } from './isolate.ts';

export const ENABLE_HTTP_PROFILE = 'ext.dart.io.httpEnableTimelineLogging';
const MAX_REMEMBERED = 5000;

interface Half {
  headers?: Record<string, string[] | string>;
  contentLength?: number;
  error?: string;
}

/** Times are in microseconds. */
interface ProfiledRequest {
  id: string;
  method: string;
  uri: string;
  startTime: number;
  endTime?: number;
  request?: Half;
  response?: Half & { statusCode?: number; endTime?: number };
  requestBody?: number[];
  responseBody?: number[];
}

const headersOf = ({ headers = {} }: Half = {}) =>
  Object.fromEntries(Object.entries(headers).map(([name, values]) => [name.toLowerCase(), [values].flat().join(', ')]));

/** `values` is undefined for a body that was not fetched. */
function bodyOf(half: Half | undefined, values: number[] | undefined): RawBody | undefined {
  const declared = half?.contentLength ?? -1;
  if (!values) return declared > 0 ? { bytes: declared, note: 'not read, as this exchange is over 1 MB' } : undefined;
  return values.length ? { base64: Buffer.from(values).toString('base64') } : undefined;
}

function toNews({ method, uri, startTime, endTime, request, response }: ProfiledRequest): RequestNews {
  const error = request?.error ?? response?.error;
  // The request's own end is only when it had been sent.
  const ended = response?.endTime ?? (error ? endTime : undefined);
  return {
    startedAt: startTime / 1000,
    method,
    url: uri,
    state: error ? 'failed' : ended ? 'done' : response?.statusCode ? 'streaming' : 'pending',
    requestHeaders: headersOf(request),
    status: response?.statusCode,
    responseHeaders: response && headersOf(response),
    durationMs: ended && Math.round((ended - startTime) / 1000),
    error,
  };
}

/** A Dart app's requests can be read, but not mocked, and none can be sent through it. */
export class DartNetwork implements NetworkCapability {
  #currentRun?: () => RequestSink;

  capture(currentRun: () => RequestSink): void {
    this.#currentRun = currentRun;
  }

  /** The profile of the run that has just begun. */
  newProfile(): HttpProfile {
    return new HttpProfile(this.#currentRun?.());
  }
}

/** Tells of one isolate's dart:io requests. The VM sends no events for them, so it is asked. */
export class HttpProfile {
  readonly #ended = new LRUCache<string, true>({ max: MAX_REMEMBERED });
  readonly #reads = new KeyedQueue();
  #updatedSince?: string;

  constructor(private readonly run: RequestSink | undefined) {}

  /** Resolves once all that the profile held at the time of the call has been told. */
  async read(isolate: MainIsolate, call: Call): Promise<void> {
    using _turn = await this.#reads.enter('read', call);
    await call.race(this.#read(isolate, call));
  }

  /** Marks the requests that a restart or exit cut off. */
  abandon(): void {
    this.run?.abandon('the app restarted or ended before an answer was seen');
  }

  async #read(isolate: MainIsolate, call: Call): Promise<void> {
    const profile = await isolate.send<{ timestamp: number; requests: ProfiledRequest[] }>(
      'ext.dart.io.getHttpProfile',
      { updatedSince: this.#updatedSince },
      call,
    );
    for (const request of profile.requests) {
      if (this.#ended.has(request.id)) continue;
      const news = toNews(request);
      const hasEnded = news.state === 'done' || news.state === 'failed';
      const bodies = hasEnded ? await this.#bodies(isolate, request, call) : {};
      this.run?.tell('dart', request.id, { ...news, ...bodies });
      if (hasEnded) this.#ended.set(request.id, true);
    }
    this.#updatedSince = String(profile.timestamp);
  }

  async #bodies(isolate: MainIsolate, { id, request, response }: ProfiledRequest, call: Call): Promise<RequestNews> {
    const isLarge = [request, response].some((half) => (half?.contentLength ?? 0) > MAX_BODY_BYTES);
    const full = isLarge
      ? undefined
      : await isolate.send<ProfiledRequest>('ext.dart.io.getHttpProfileRequest', { id }, call);
    return {
      requestBody: bodyOf(request, full && (full.requestBody ?? [])),
      responseBody: bodyOf(response, full && (full.responseBody ?? [])),
    };
  }
}
