import { isMediaType, isTextType, MAX_BODY_BYTES } from '../../../shared/network/content.ts';
import { quietly } from '../quietly.ts';
import { bytesBody, headersOf } from './bodies.ts';
import type { Exchange } from './exchange.ts';

type Methods = Record<string, ((...args: unknown[]) => unknown) | undefined>;

/** Lets us see what a method gives the app, which gets the very same value. */
function spy<Result>(target: object, name: string, see: (result: Result) => void): void {
  const original = (target as Methods)[name];
  if (!original) return;
  const value = function (this: unknown, ...args: unknown[]) {
    const result = original.apply(this, args);
    quietly(() => see(result as Result));
    return result;
  };
  Object.defineProperty(target, name, { value, configurable: true, writable: true });
}

function spyOnStream(stream: ReadableStream, exchange: Exchange, failed: (error: unknown) => void): void {
  const cancelled = () => exchange.finish();
  spy(stream, 'cancel', cancelled);
  spy<ReadableStreamDefaultReader<Uint8Array>>(stream, 'getReader', (reader) => {
    spy(reader, 'cancel', cancelled);
    spy<Promise<ReadableStreamReadResult<Uint8Array>>>(reader, 'read', (reading) => {
      reading.then(
        ({ done, value }) =>
          quietly(() =>
            done ? exchange.finish() : exchange.chunk(value.length, () => bytesBody(value, exchange.contentType)),
          ),
        failed,
      );
    });
  });
}

/** A copy of an endless body would keep the connection open after the app has let go, so we see only what the app reads. */
function readAlong(response: Response, exchange: Exchange, failed: (error: unknown) => void): void {
  exchange.stream();
  for (const name of ['text', 'json', 'arrayBuffer', 'blob'])
    spy<Promise<unknown>>(response, name, (reading) => {
      reading.then((body) => exchange.finishWith(name === 'json' ? JSON.stringify(body) : body), failed);
    });
  const own = Object.getOwnPropertyDescriptor(response, 'body');
  if (own) return own.value ? spyOnStream(own.value as ReadableStream, exchange, failed) : undefined;
  let spied: ReadableStream | null | undefined;
  // Expo starts streaming when `body` is first read.
  Object.defineProperty(response, 'body', {
    configurable: true,
    get() {
      const stream = Reflect.get(Object.getPrototypeOf(response) as object, 'body', response) as typeof spied;
      if (stream && stream !== spied) quietly(() => spyOnStream(stream, exchange, failed));
      return (spied = stream);
    },
  });
}

/** Records the response of a `fetch` that does not run on XHR. `mayBeCompressed` when the app, and not its stack, decodes it. */
export function observeResponse(response: Response, exchange: Exchange, mayBeCompressed: boolean): void {
  const headers = headersOf(response.headers);
  const bytes = Number(headers['content-length'] ?? NaN);
  const failed = (error: unknown) => exchange.fail(errorText(error));
  exchange.respond(response.status, headers, response.url);
  const { contentType } = exchange;
  if (bytes === 0 || [0, 204, 205, 304].indexOf(response.status) >= 0) return exchange.finish();
  if (isMediaType(contentType) || (bytes > MAX_BODY_BYTES && !isTextType(contentType)))
    return exchange.finish({ responseBody: { bytes: bytes || undefined, note: 'binary' } });
  const ends =
    !exchange.isStreaming && (bytes <= MAX_BODY_BYTES || (isNaN(bytes) && /json|xml|html/.test(contentType ?? '')));
  // Expo's response cannot be cloned before SDK 56.
  const copy = ends ? quietly(() => response.clone()) : undefined;
  if (!copy) return readAlong(response, exchange, failed);
  const reading: Promise<unknown> = isTextType(contentType) && !mayBeCompressed ? copy.text() : copy.arrayBuffer();
  reading.then((body) => exchange.finishWith(body), failed);
}

export function errorText(error: unknown): string {
  const { name, message } = (error ?? {}) as Partial<Error>;
  return name === 'AbortError' ? 'aborted' : (message ?? String(error));
}
