import { isUtf8 } from 'node:buffer';
import { MAX_BODY_BYTES } from '../../../shared/network/content.ts';
import { operationOf } from '../../../shared/network/match.ts';
import type { Origin } from '../../../shared/timeline/entry.ts';
import type { Body, RequestEvent } from '../../../shared/timeline/request.ts';
import type { Call } from '../../base/call.ts';
import type { Timeline } from '../../timeline/timeline.ts';
import { admitRequest } from '../../vault/traffic.ts';
import type { Vault } from '../../vault/vault.ts';
import type { MainIsolate } from './isolate.ts';

export const ENABLE_HTTP_PROFILE = 'ext.dart.io.httpEnableTimelineLogging';
const MAX_TRACKED = 5000;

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

function bodyOf(half: Half | undefined, values: number[] | undefined): Body | undefined {
  const contentType = headersOf(half)['content-type'];
  const declared = half?.contentLength ?? -1;
  if (!values)
    return declared > 0 ? { contentType, bytes: declared, note: 'not read, as this exchange is over 1 MB' } : undefined;
  if (!values.length) return undefined;
  const bytes = Buffer.from(values);
  if (!isUtf8(bytes)) return { contentType, bytes: bytes.length, note: 'binary' };
  return {
    contentType,
    bytes: bytes.length,
    text: bytes.toString('utf8', 0, MAX_BODY_BYTES),
    truncated: bytes.length > MAX_BODY_BYTES || undefined,
  };
}

function toEvent({ method, uri, startTime, endTime, request, response }: ProfiledRequest): RequestEvent {
  const error = request?.error ?? response?.error;
  // The request's own end is only when it had been sent.
  const ended = response?.endTime ?? (error ? endTime : undefined);
  return {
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

/** Copies an isolate's dart:io requests to the timeline. The VM sends no events for them, so it is asked. */
export class HttpProfile {
  readonly #tracked = new Map<string, { entryId: string; isOver: boolean }>();
  #updatedSince?: string;
  #reading: Promise<unknown> = Promise.resolve();

  constructor(
    private readonly timeline: Timeline,
    private readonly vault: Vault,
    private readonly origin: Origin,
  ) {}

  /** Resolves once the timeline has all that the profile held at the time of the call. */
  read(isolate: MainIsolate, call: Call): Promise<void> {
    const reading = this.#reading.then(() => this.#read(isolate, call));
    // The caller gets the failure; the next read only needs its turn.
    this.#reading = reading.catch(() => {});
    return call.race(reading);
  }

  /** Marks the requests that a restart or exit cut off. */
  abandon(): void {
    for (const { entryId, isOver } of this.#tracked.values())
      if (!isOver)
        this.timeline.update('request', entryId, {
          state: 'failed',
          error: 'the app restarted or ended before an answer was seen',
        });
  }

  async #read(isolate: MainIsolate, call: Call): Promise<void> {
    const profile = await isolate.send<{ timestamp: number; requests: ProfiledRequest[] }>(
      'ext.dart.io.getHttpProfile',
      { updatedSince: this.#updatedSince },
      call,
    );
    for (const request of profile.requests) {
      const known = this.#tracked.get(request.id);
      if (known?.isOver) continue;
      const event = toEvent(request);
      const isOver = event.state === 'done' || event.state === 'failed';
      const bodies = isOver ? await this.#bodies(isolate, request, call) : {};
      const operation = operationOf(request.uri, bodies.requestBody?.text);
      const whole = admitRequest(this.vault, request.uri, { ...event, ...bodies, operation });
      if (known) this.timeline.update('request', known.entryId, whole);
      const entryId =
        known?.entryId ??
        this.timeline.add('request', { ...this.origin, ...whole, time: Math.round(request.startTime / 1000) }).id;
      const [oldest = ''] = this.#tracked.set(request.id, { entryId, isOver }).keys();
      if (this.#tracked.size > MAX_TRACKED) this.#tracked.delete(oldest);
    }
    this.#updatedSince = String(profile.timestamp);
  }

  async #bodies(
    isolate: MainIsolate,
    { id, request, response }: ProfiledRequest,
    call: Call,
  ): Promise<Partial<RequestEvent>> {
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
