import { isUtf8 } from 'node:buffer';
import { randomUUID } from 'node:crypto';
import { EventEmitter } from 'node:events';
import type { IncomingMessage } from 'node:http';
import { pipeline, Readable } from 'node:stream';
import { buffer } from 'node:stream/consumers';
import { createGunzip } from 'node:zlib';
import type { Handset } from '../handset.ts';
import type { Storage } from '../storage.ts';
import { Cookies } from './cookies.ts';
import { send } from './http.ts';

export interface Request {
  method: string;
  url: string;
  headers: [string, string][];
  body?: Buffer;
  withCookies: boolean;
  followsRedirects?: boolean;
  signal?: AbortSignal;
  /** React Native tells debuggers of the requests of its own networking module, and of no library's. */
  isTraced?: boolean;
}

export interface Head {
  status: number;
  statusText: string;
  url: string;
  redirected: boolean;
  headers: Record<string, string>;
}

export interface BlobSlice {
  blobId: string;
  offset: number;
  size: number;
  type?: string;
}

/** A larger upload would hold up the debugger's socket. */
const MAX_TRACED_BYTES = 1024 * 1024;
/** OkHttp's limit. */
const MAX_REDIRECTS = 20;
/** How Android's emulators name their host. */
const HOST_ALIASES = ['10.0.2.2', '10.0.3.2'];

/** The app's HTTP client, which behaves as OkHttp does, and its blobs. */
export class Network extends EventEmitter<{
  trace: [method: string, params: { requestId: string; timestamp: number }, body?: Buffer];
}> {
  readonly cookies: Cookies;
  readonly blobs = new Map<string, Buffer>();

  constructor(
    private readonly handset: Handset,
    private readonly storage: Storage,
  ) {
    super();
    this.cookies = new Cookies(storage.store('cookies'));
  }

  storeBlob(bytes: Buffer): BlobSlice {
    const blobId = randomUUID();
    this.blobs.set(blobId, bytes);
    return { blobId, offset: 0, size: bytes.length };
  }

  bytesOf({ blobId, offset, size }: BlobSlice): Buffer {
    return this.blobs.get(blobId)?.subarray(offset, offset + size) ?? Buffer.alloc(0);
  }

  /** Where a URL really leads. The loopback is the host's, and stays up when the phone is offline. */
  route(url: URL): URL {
    const routed = new URL(url);
    const { reversedPorts, online } = this.handset.config;
    if (['localhost', '127.0.0.1'].includes(url.hostname)) routed.port = String(reversedPorts[url.port] ?? url.port);
    else if (!online) throw new Error(`Unable to resolve host "${url.hostname}": No address associated with hostname`);
    else if (HOST_ALIASES.includes(url.hostname)) routed.hostname = '127.0.0.1';
    return routed;
  }

  /** The bytes behind an http, data, file or blob URI. Debuggers do not see it. */
  async read(uri: string): Promise<Buffer> {
    if (/^(file:|\/)/.test(uri)) return this.storage.read(uri);
    if (uri.startsWith('data:')) return Buffer.from(await (await fetch(uri)).arrayBuffer());
    const blob = this.blobs.get(/^blob:([^?]*)/.exec(uri)?.[1] ?? '');
    if (blob) return blob;
    const { head, body } = await this.#open({ method: 'GET', url: uri, headers: [], withCookies: true });
    const bytes = await buffer(body);
    if (head.status !== 200) throw new Error(`Unexpected HTTP code ${head.status} for ${uri}`);
    return bytes;
  }

  /** A request of the app's. Resolves with the whole body, after handing over each part as it came. */
  async request(request: Request, onHead: (head: Head) => void, onChunk: (chunk: Buffer) => void): Promise<Buffer> {
    const { url, method, signal, body: sent } = request;
    const postData = sent && sent.length <= MAX_TRACED_BYTES && isUtf8(sent) ? sent.toString() : undefined;
    const requestId = randomUUID();
    const trace = (event: string, params: object, bytes?: Buffer) =>
      request.isTraced &&
      this.emit('trace', `Network.${event}`, { requestId, timestamp: Date.now() / 1000, ...params }, bytes);
    trace('requestWillBeSent', {
      request: { url, method, headers: Object.fromEntries(request.headers), postData },
      wallTime: Date.now() / 1000,
      initiator: { type: 'script' },
    });
    try {
      const { head, body } = await this.#open(request);
      const mimeType = head.headers['content-type']?.split(';')[0] ?? '';
      trace('responseReceived', { type: 'XHR', response: { ...head, redirected: undefined, mimeType } });
      onHead(head);
      const chunks: Buffer[] = [];
      for await (const chunk of body as AsyncIterable<Buffer>) {
        chunks.push(chunk);
        trace('dataReceived', { dataLength: chunk.length, encodedDataLength: chunk.length });
        onChunk(chunk);
      }
      const bytes = Buffer.concat(chunks);
      trace('loadingFinished', { encodedDataLength: bytes.length }, bytes);
      return bytes;
    } catch (cause) {
      const { message, code } = cause as NodeJS.ErrnoException;
      const errorText = signal?.aborted ? String(signal.reason) : message || String(code);
      const canceled = signal?.reason === 'aborted';
      // React Native never tells a debugger why.
      trace('loadingFailed', { type: 'XHR', errorText: canceled ? 'net::ERR_ABORTED' : 'net::ERR_FAILED', canceled });
      throw new Error(errorText, { cause });
    }
  }

  async #open(request: Request, redirects = 0): Promise<{ head: Head; body: Readable }> {
    const { method, body, signal, withCookies, followsRedirects = true } = request;
    const url = new URL(request.url);
    if (url.protocol === 'file:' || url.protocol === 'data:' || url.protocol === 'blob:')
      return this.#openLocal(request.url);
    const cookie = withCookies && (await this.cookies.headerFor(url));
    const own = Object.fromEntries(request.headers.map(([name, value]) => [name.toLowerCase(), value]));
    const headers = {
      host: url.host,
      'accept-encoding': 'gzip',
      'user-agent': 'okhttp/4.9.2',
      ...own,
      ...(cookie && { cookie }),
      ...(body && { 'content-length': body.length }),
    };
    const response = await send(this.route(url), { method, headers, signal }, body);
    if (withCookies) await this.cookies.keep(url, response.headers['set-cookie']);
    const { statusCode: status = 0, statusMessage: statusText = '' } = response;
    const { location } = response.headers;
    if (followsRedirects && location && [301, 302, 303, 307, 308].includes(status)) {
      response.destroy();
      if (redirects === MAX_REDIRECTS) throw new Error(`Too many follow-up requests: ${redirects + 1}`);
      return this.#open(redirected(request, new URL(location, url), status), redirects + 1);
    }
    // OkHttp unzips only what it asked for itself, and then hides the headers that no longer hold.
    const unzips = response.headers['content-encoding'] === 'gzip' && !own['accept-encoding'] && method !== 'HEAD';
    return {
      head: { status, statusText, url: url.href, redirected: redirects > 0, headers: headersOf(response, unzips) },
      // The reader meets any error on the last stream.
      body: unzips ? pipeline(response, createGunzip(), () => {}) : response,
    };
  }

  async #openLocal(url: string): Promise<{ head: Head; body: Readable }> {
    return {
      head: { status: 200, statusText: 'OK', url, redirected: false, headers: {} },
      body: Readable.from([await this.read(url)]),
    };
  }
}

function headersOf({ headersDistinct }: IncomingMessage, unzipped: boolean): Record<string, string> {
  const kept = Object.entries(headersDistinct).filter(
    ([name]) => !unzipped || !/^content-(encoding|length)$/.test(name),
  );
  return Object.fromEntries(kept.map(([name, values = []]) => [name, values.join(', ')]));
}

function redirected(request: Request, target: URL, status: number): Request {
  const keepsBody = status >= 307 || request.method === 'HEAD';
  const isDropped = (name: string) =>
    (!keepsBody && name === 'content-type') ||
    (target.origin !== new URL(request.url).origin && name === 'authorization');
  const headers = request.headers.filter(([name]) => !isDropped(name.toLowerCase()));
  return { ...request, url: target.href, headers, ...(!keepsBody && { method: 'GET', body: undefined }) };
}
