import { toJson } from '../builtins.ts';
import { base64Body, textBody } from './bodies.ts';
import type { Exchange } from './exchange.ts';
import type { NativeXhr } from './xhr-answer.ts';

export const XHR_EVENTS = ['readystatechange', 'error', 'timeout', 'abort'];

const isText = ({ responseType }: XMLHttpRequest) => responseType === '' || responseType === 'text';

export function responseHeaders(xhr: XMLHttpRequest): Record<string, string> {
  const headers: Record<string, string> = {};
  for (const line of (xhr.getAllResponseHeaders() || '').split('\r\n')) {
    const colon = line.indexOf(':');
    if (colon > 0) headers[line.slice(0, colon).toLowerCase()] = line.slice(colon + 1).trim();
  }
  return headers;
}

function finish(xhr: NativeXhr, exchange: Exchange): void {
  const news = { finalUrl: xhr.responseURL };
  const { _response: raw, responseType } = xhr;
  if (typeof raw !== 'string') exchange.finishWith(responseType === 'json' ? toJson(xhr.response) : xhr.response, news);
  else
    exchange.finish({
      ...news,
      responseBody: responseType === 'arraybuffer' ? base64Body(raw, exchange.contentType) : textBody(raw),
    });
}

/** Returns the function that turns the events of one sent XMLHttpRequest into its record. */
export function recordXhr(xhr: NativeXhr, exchange: Exchange, isAsync: boolean): (type: string) => void {
  let loads = 0;
  let streamedChars = 0;
  let isDone = false;

  function tellProgress(): void {
    // A body of known length that comes in pieces is merely long, and JSON is of no use until it ends.
    if (!exchange.isStreaming && (xhr.getResponseHeader('content-length') || /json/.test(exchange.contentType ?? '')))
      return;
    const { responseText } = xhr;
    exchange.stream();
    exchange.chunk(responseText.length - streamedChars, () => textBody(responseText.slice(streamedChars)));
    streamedChars = responseText.length;
  }

  return (type) => {
    if (isDone) return;
    if (type === 'error') exchange.fail('network error');
    else if (type !== 'readystatechange') exchange.fail(type === 'abort' ? 'aborted' : 'timed out');
    else if (xhr.readyState === 2) exchange.respond(xhr.status, responseHeaders(xhr));
    else if (xhr.readyState === 3 && isText(xhr) && (exchange.isStreaming || ++loads > 1)) tellProgress();
    else if (xhr.readyState === 4 && xhr.status && !xhr._hasError) {
      if (!isAsync) exchange.respond(xhr.status, responseHeaders(xhr));
      isDone = true;
      finish(xhr, exchange);
    }
  };
}
