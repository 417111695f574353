import { LRUCache } from 'lru-cache';
import { isMediaType, MAX_BODY_BYTES } from '../../../../shared/network/content.ts';
import type { RawBody, RequestNews } from '../../../../shared/probe/network.ts';
import { isTransient } from '../../../base/errors.ts';
import { ignoring } from '../../../base/faults.ts';
import type { RequestSink, Source } from '../../network.ts';
import type { Cdp } from '../cdp.ts';

interface CdpResponse {
  url: string;
  status: number;
  headers?: Record<string, unknown>;
  mimeType?: string;
}

/** The fields that we read of all the Network events. */
interface NetworkEvent {
  requestId: string;
  timestamp?: number;
  wallTime?: number;
  type?: string;
  referrerPolicy?: string;
  request?: { url: string; method: string; headers?: Record<string, unknown>; postData?: string };
  headers?: Record<string, unknown>;
  response?: CdpResponse;
  redirectResponse?: CdpResponse;
  encodedDataLength?: number;
  errorText?: string;
  canceled?: boolean;
}

interface Flight {
  source: Source;
  timestamp?: number;
  redirects: { status: number; url: string }[];
  mimeType?: string;
}

export interface CdpSink extends Pick<RequestSink, 'tell' | 'wantsBody'> {
  isHidden(url: string): boolean;
}

/** What a page loads for itself, as opposed to what its code asks for. */
const PAGE_RESOURCES = /^(Document|Script|Stylesheet|Font|Image|Media|Manifest|Preflight|Other|TextTrack|Prefetch)$/;
const MAX_FLIGHTS = 2000;
const MAX_FETCHED_BYTES = 8 * MAX_BODY_BYTES;

const lowerCased = (headers: Record<string, unknown> = {}) =>
  Object.fromEntries(
    Object.entries(headers).flatMap(([name, value]) =>
      name.startsWith(':') ? [] : [[name.toLowerCase(), String(value)]],
    ),
  );

/** The debugger's own view of the network. It also sees native requests, and those made before the probe arrived. */
export class CdpNetwork {
  isEnabled = false;
  readonly #flights = new LRUCache<string, Flight>({ max: MAX_FLIGHTS });
  readonly #reads = new Set<Promise<void>>();

  constructor(
    private readonly cdp: Cdp,
    private readonly isPage: boolean,
    private readonly sink: CdpSink,
  ) {
    cdp.on(
      'event',
      (method, params) =>
        method.startsWith('Network.') && this.#onEvent(method.slice('Network.'.length), params as NetworkEvent),
    );
    // React Native has the domain from 0.83, and refuses it to an app with several hosts.
    cdp.send('Network.enable').then(() => (this.isEnabled = true), ignoring(isTransient));
  }

  disable(): void {
    // Where it is refused, it was never on.
    this.cdp.send('Network.disable').catch(ignoring(isTransient));
  }

  async flush(): Promise<void> {
    await Promise.all(this.#reads);
  }

  #onEvent(name: string, event: NetworkEvent): void {
    const { requestId: id, response } = event;
    const flight = this.#flights.get(id);
    if (!flight) return name === 'requestWillBeSent' ? this.#begin(event) : undefined;
    const tell = (news: RequestNews) => this.sink.tell(flight.source, id, news);
    const elapsedMs =
      event.timestamp && flight.timestamp
        ? Math.max(0, Math.round((event.timestamp - flight.timestamp) * 1000))
        : undefined;
    if (name === 'requestWillBeSent' && event.redirectResponse && event.request) {
      flight.redirects.push({ status: event.redirectResponse.status, url: event.request.url });
      tell({ redirects: [...flight.redirects], finalUrl: event.request.url });
    } else if (name === 'requestWillBeSentExtraInfo' && !flight.redirects.length)
      tell({ wireHeaders: lowerCased(event.headers) });
    else if (name === 'responseReceived' && response) {
      flight.mimeType = response.mimeType;
      const state = response.mimeType === 'text/event-stream' ? 'streaming' : undefined;
      tell({
        status: response.status,
        responseHeaders: lowerCased(response.headers),
        finalUrl: response.url,
        waitMs: elapsedMs,
        state,
      });
    } else if (name === 'loadingFailed') {
      this.#flights.delete(id);
      tell({
        state: 'failed',
        error: event.canceled ? 'aborted' : event.errorText || 'network error',
        durationMs: elapsedMs,
      });
    } else if (name === 'loadingFinished') {
      this.#flights.delete(id);
      const done = { state: 'done' as const, durationMs: elapsedMs };
      if (!this.sink.wantsBody(flight.source, id)) return tell(done);
      const read = this.#readBody(id, flight, event.encodedDataLength)
        .then((responseBody) => tell({ ...done, responseBody }))
        .finally(() => this.#reads.delete(read));
      this.#reads.add(read);
    }
  }

  #begin({ requestId, request, type = '', timestamp, wallTime, referrerPolicy }: NetworkEvent): void {
    if (
      typeof request?.url !== 'string' ||
      !/^https?:/.test(request.url) ||
      this.sink.isHidden(request.url) ||
      (this.isPage && PAGE_RESOURCES.test(type))
    )
      return;
    // Only Expo's inspector puts this field beside the request.
    const source = referrerPolicy === undefined ? 'cdp' : 'expo';
    this.#flights.set(requestId, { source, timestamp, redirects: [] });
    const { url, method, headers, postData } = request;
    this.sink.tell(source, requestId, {
      startedAt: wallTime ? wallTime * 1000 : Date.now(),
      method,
      url,
      requestHeaders: lowerCased(headers),
      requestBody: postData ? { text: postData } : undefined,
    });
  }

  async #readBody(requestId: string, { mimeType }: Flight, bytes = 0): Promise<RawBody> {
    if (isMediaType(mimeType)) return { bytes };
    if (bytes > MAX_FETCHED_BYTES) return { bytes, note: 'too large to keep' };
    const kept = await this.cdp.send('Network.getResponseBody', { requestId }).catch(ignoring(isTransient));
    if (!kept) return { bytes: bytes || undefined, note: 'the runtime did not keep it' };
    return kept.base64Encoded ? { base64: kept.body } : { text: kept.body };
  }
}
