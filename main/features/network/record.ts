import { isRedirect, MAX_BODY_BYTES, MAX_FRAME_CHARS } from '../../../shared/network/content.ts';
import { namesOf, operationsOf } from '../../../shared/network/graphql.ts';
import type { RawBody, RequestNews } from '../../../shared/probe/network.ts';
import type { Entry, RunStamp } from '../../../shared/timeline/entry.ts';
import type { RequestEvent, SocketFrame } from '../../../shared/timeline/request.ts';
import { parseStack } from '../../runtimes/js/stacks.ts';
import type { Ring } from '../../timeline/ring.ts';
import type { Timeline } from '../../timeline/timeline.ts';
import { admitFrame, admitRequest } from '../../vault/traffic.ts';
import type { Vault } from '../../vault/vault.ts';
import { decodeBody, decodeBytes } from './bodies.ts';
import type { Redirect } from './redirects.ts';

/** A request as it left the app, credentials and all. It is read to send or to match, and is never shown. */
export type Original = Pick<RequestEvent, 'url' | 'requestHeaders' | 'requestBody'> & {
  /** By the engine's `performance.now()`. The record's own time is the device's. */
  seenAt: number;

  id: string;
  redirect?: Redirect;
};

export interface Stores {
  timeline: Timeline;
  vault: Vault;
  originals: Ring<Original>;
}

const MAX_FRAMES = 200;
const MAX_FRAMES_CHARS = 256 * 1024;
const MAX_URL_CHARS = 16_384;
const STREAM_WRITE_MS = 200;
const STREAM_BYTES_PER_MS = 300;

const defined = <Fields extends object>(fields: Fields) =>
  Object.fromEntries(Object.entries(fields).filter(([, value]) => value !== undefined)) as Fields;

/** The first redirect that a request met. A browser hides it from the page, and tells only its debugger. */
function redirectIn({ status = 0, responseHeaders: { location } = {}, redirects: [hop] = [] }: RequestNews) {
  return hop ? { status: hop.status, location: hop.url } : isRedirect(status) && location && { status, location };
}

/** One request's entry on the timeline. The pieces of a stream are written a few times a second, or when somebody reads. */
export class RequestRecord {
  readonly id: string;
  #sent: Omit<Original, 'id'>;
  #responseHeaders: Record<string, string> = {};
  #wireHeaders: Record<string, string> = {};
  #finalUrl?: string;
  #stream?: { chunks: Buffer[]; kept: number; bytes: number };
  readonly #frames: SocketFrame[] = [];
  #frameCount = 0;
  #timer?: NodeJS.Timeout;

  constructor(
    private readonly stores: Stores,
    runStamp: RunStamp,
    first: RequestNews,
  ) {
    this.#sent = { url: '', requestHeaders: {}, seenAt: performance.now() };
    const event = { method: 'GET', url: '', state: 'pending' as const, requestHeaders: {}, ...this.#toPatch(first) };
    this.id = stores.timeline.add('request', {
      ...event,
      ...runStamp,
      time: first.startedAt && Math.round(first.startedAt),
    }).id;
    this.#keepOriginal();
  }

  get entry(): Entry<'request'> | undefined {
    return this.stores.timeline.get('request', this.id);
  }

  get isOpen(): boolean {
    const state = this.entry?.state;
    return state === 'pending' || state === 'streaming';
  }

  update(news: RequestNews): void {
    if (news.chunk || news.frame) {
      if (news.chunk) this.#addChunk(news.chunk);
      if (news.frame) this.#addFrame(news.frame);
      // Each write masks and sends the whole body again, so a longer one is written less often.
      this.#timer ??= setTimeout(
        () => this.flush(),
        STREAM_WRITE_MS + (this.#stream?.kept ?? 0) / STREAM_BYTES_PER_MS,
      ).unref();
      return;
    }
    this.flush();
    const sent = this.#sent;
    const hasEnded = news.state === 'done' || news.state === 'failed';
    this.stores.timeline.update('request', this.id, {
      // A request that was given up for lost can still be answered after a reconnect.
      ...(news.state && news.state !== 'failed' && this.entry?.error && { error: undefined }),
      ...(hasEnded && this.#streamed(news.state)),
      ...this.#toPatch(news),
    });
    if (sent !== this.#sent) this.#keepOriginal();
    if (hasEnded) this.#stream = undefined;
  }

  flush(): void {
    if (!this.#timer) return;
    clearTimeout(this.#timer);
    this.#timer = undefined;
    this.stores.timeline.update(
      'request',
      this.id,
      this.#streamed(this.entry?.state) ?? { frames: this.#frames, frameCount: this.#frameCount },
    );
  }

  #streamed(state: RequestNews['state']): Partial<RequestEvent> | undefined {
    if (!this.#stream) return undefined;
    const { chunks, kept, bytes } = this.#stream;
    const responseBody = kept
      ? decodeBytes(Buffer.concat(chunks), { bytes, truncated: kept >= MAX_BODY_BYTES }, this.#responseHeaders, true)
      : { bytes, note: 'binary' };
    return this.#admit({ state, responseBody });
  }

  #addChunk({ text, base64 = '', bytes = 0 }: RawBody): void {
    const stream = (this.#stream ??= { chunks: [], kept: 0, bytes: 0 });
    const chunk = text === undefined ? Buffer.from(base64, 'base64') : Buffer.from(text);
    stream.bytes = bytes;
    if (!chunk.length || stream.kept >= MAX_BODY_BYTES) return;
    stream.chunks.push(chunk);
    stream.kept += chunk.length;
  }

  #addFrame(frame: SocketFrame): void {
    this.#frameCount++;
    this.#frames.push(admitFrame(this.stores.vault, this.#sent.url, frame, (frame.bytes ?? 0) > MAX_FRAME_CHARS));
    let chars = this.#frames.reduce((sum, { text = '' }) => sum + text.length, 0);
    while (this.#frames.length > MAX_FRAMES || chars > MAX_FRAMES_CHARS)
      chars -= this.#frames.shift()?.text?.length ?? 0;
  }

  #admit(patch: Partial<RequestEvent>): Partial<RequestEvent> {
    return admitRequest(this.stores.vault, this.#sent.url, patch, this.#finalUrl);
  }

  #toPatch(news: RequestNews): Partial<RequestEvent> {
    const {
      startedAt: _startedAt,
      heldMs,
      sentUrl: _sentUrl,
      chunk: _chunk,
      frame: _frame,
      stack,
      wireHeaders,
      requestBody,
      responseBody,
      ...plain
    } = news;
    const url = news.url?.slice(0, MAX_URL_CHARS);
    const sentBody = requestBody && decodeBody(requestBody, news.requestHeaders ?? this.#sent.requestHeaders);
    if (url || news.requestHeaders || sentBody)
      this.#sent = {
        ...this.#sent,
        ...defined({ url, requestHeaders: news.requestHeaders, requestBody: sentBody } as Original),
      };
    const redirect = redirectIn(news);
    if (redirect) this.#sent = { ...this.#sent, redirect };
    this.#wireHeaders = { ...this.#wireHeaders, ...wireHeaders };
    this.#responseHeaders = news.responseHeaders ?? this.#responseHeaders;
    const finalUrl =
      news.finalUrl && canonical(news.finalUrl) !== canonical(this.#sent.url)
        ? (this.#finalUrl = news.finalUrl)
        : undefined;
    return this.#admit(
      defined({
        ...plain,
        url,
        finalUrl,
        wasStopped: heldMs === null || undefined,
        operation: news.operation ?? (url || sentBody ? namesOf(operationsOf(this.#sent)) : undefined),
        requestHeaders: (wireHeaders ?? news.requestHeaders) && { ...this.#wireHeaders, ...this.#sent.requestHeaders },
        requestBody: sentBody,
        responseBody: responseBody && decodeBody(responseBody, this.#responseHeaders),
        stack:
          stack === undefined
            ? undefined
            : parseStack(stack).frames.filter(({ file }) => !file.includes('appglass-probe')),
      }),
    );
  }

  #keepOriginal(): void {
    this.stores.originals.put({ id: this.id, ...this.#sent }, JSON.stringify(this.#sent).length);
  }
}

/** A URL as network stacks rewrite it, so that two reports of one request compare equal. */
export function canonical(url: string): string {
  const [whole = ''] = (URL.canParse(url) ? new URL(url).href : url).split('#');
  return whole.replace(/%[\da-f]{2}/gi, (escape) => String.fromCharCode(parseInt(escape.slice(1), 16)));
}
