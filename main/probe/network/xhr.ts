import { quietly } from '../quietly.ts';
import { base64Body, textBody } from './bodies.ts';
import type { Exchange, Outgoing, Traffic } from './exchange.ts';
import { absolute } from './fetch.ts';
import { editsBody, tamper, type Plan } from './rules.ts';
import { responderFor, type NativeXhr, type Responder } from './xhr-answer.ts';

interface Watched extends Outgoing {
  isAsync: boolean;
  isSent?: boolean;
  exchange?: Exchange;
  loads: number;
  streamedChars: number;
  responder?: Responder;
  /** Stops whatever a mock still has under way. */
  cancel?: () => void;
}

const isText = ({ responseType }: XMLHttpRequest) => responseType === '' || responseType === 'text';

function responseHeaders(xhr: XMLHttpRequest): Record<string, string> {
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
  if (typeof raw !== 'string')
    exchange.finishWith(responseType === 'json' ? JSON.stringify(xhr.response) : xhr.response, news);
  else
    exchange.finish({
      ...news,
      responseBody: responseType === 'arraybuffer' ? base64Body(raw, exchange.contentType) : textBody(raw),
    });
}

function observe(xhr: NativeXhr, watched: Watched, exchange: Exchange, type: string): void {
  if (type === 'error') exchange.fail((xhr._hasError && isText(xhr) && (xhr._response as string)) || 'network error');
  else if (type !== 'readystatechange') exchange.fail(type === 'abort' ? 'aborted' : 'timed out');
  else if (xhr.readyState === 2) exchange.respond(xhr.status, responseHeaders(xhr));
  else if (xhr.readyState === 4 && xhr.status && !xhr._hasError) {
    if (!watched.isAsync) exchange.respond(xhr.status, responseHeaders(xhr));
    watched.exchange = undefined;
    finish(xhr, exchange);
  } else if (xhr.readyState === 3 && isText(xhr) && (exchange.isStreaming || ++watched.loads > 1)) {
    // A body of known length that comes in pieces is merely long, and JSON is of no use until it ends.
    if (!exchange.isStreaming && (xhr.getResponseHeader('content-length') || /json/.test(exchange.contentType ?? '')))
      return;
    const { responseText } = xhr;
    exchange.stream();
    exchange.chunk(responseText.length - watched.streamedChars, () =>
      textBody(responseText.slice(watched.streamedChars)),
    );
    watched.streamedChars = responseText.length;
  }
}

export function hookXhr(Xhr: typeof XMLHttpRequest, traffic: Traffic): void {
  const { prototype } = Xhr;
  const { open, send, setRequestHeader, abort } = prototype;
  // React Native's own addEventListener switches a request to incremental delivery when asked for readystatechange.
  const listen =
    (Object.getPrototypeOf(prototype) as Partial<EventTarget>).addEventListener ?? prototype.addEventListener;
  const all = new WeakMap<XMLHttpRequest, Watched>();

  function watch(xhr: NativeXhr, method: string, url: string, isAsync: boolean): void {
    const earlier = all.get(xhr);
    earlier?.cancel?.();
    earlier?.responder?.release();
    earlier?.exchange?.fail('aborted');
    all.set(xhr, {
      method: method.toUpperCase(),
      url: absolute(url),
      headers: {},
      isAsync,
      loads: 0,
      streamedChars: 0,
    });
    if (earlier) return;
    const onEvent = ({ type }: Event) =>
      quietly(() => {
        const watched = all.get(xhr);
        if (watched?.exchange) observe(xhr, watched, watched.exchange, type);
      });
    for (const type of ['readystatechange', 'error', 'timeout', 'abort']) listen.call(xhr, type, onEvent, true);
  }

  /** Fetches the real answer on a second request, which the app never sees. */
  function sendShadow(xhr: XMLHttpRequest, watched: Watched, needsText: boolean): XMLHttpRequest {
    const shadow = new Xhr();
    open.call(shadow, watched.method, watched.url, true);
    Object.keys(watched.headers).forEach((name) => setRequestHeader.call(shadow, name, watched.headers[name] ?? ''));
    shadow.withCredentials = xhr.withCredentials;
    shadow.responseType = needsText || !/blob|arraybuffer/.test(xhr.responseType) ? 'text' : xhr.responseType;
    send.call(shadow, watched.body as XMLHttpRequestBodyInit);
    return shadow;
  }

  function follow(plan: Plan, xhr: NativeXhr, watched: Watched, exchange: Exchange): void {
    const responder = (watched.responder = responderFor(xhr));
    let shadow: XMLHttpRequest | undefined;
    const cancel = (watched.cancel = () => {
      watched.cancel = undefined;
      timers.forEach((timer) => clearTimeout(timer));
      if (shadow && shadow.readyState !== 4) abort.call(shadow);
    });
    const fail = (message: string, timedOut = false) => {
      cancel();
      exchange.fail(message);
      responder.fail(message, timedOut);
    };
    const proceed = () => {
      const { error, answer, tamper: rule } = plan;
      if (error) return fail(error);
      if (!rule) {
        cancel();
        if (answer) return responder.answer(answer, watched.url);
        responder.release();
        return send.call(xhr, watched.body as XMLHttpRequestBodyInit);
      }
      const real = (shadow = sendShadow(xhr, watched, editsBody(rule.spec)));
      real.onerror = () => fail('network error');
      real.onload = () => {
        cancel();
        const changed = tamper(
          { status: real.status, headers: responseHeaders(real), body: real.response as string },
          rule,
        );
        if (changed.note) exchange.tell({ mockNote: changed.note });
        responder.answer(changed.answer, real.responseURL);
      };
    };
    const timers = [setTimeout(proceed, plan.delayMs)];
    if (xhr.timeout > 0) timers.push(setTimeout(() => fail('timed out', true), xhr.timeout));
  }

  prototype.open = function (this: NativeXhr, ...args: unknown[]) {
    // React Native refuses to open a request twice, and that must leave the first one running.
    if (!this.__didCreateRequest || this.readyState === 0)
      quietly(() => watch(this, String(args[0]), String(args[1]), args[2] !== false));
    return open.apply(this, args as Parameters<typeof open>);
  };
  prototype.setRequestHeader = function (this: NativeXhr, name, value) {
    setRequestHeader.call(this, name, value);
    const headers = all.get(this)?.headers;
    if (headers) quietly(() => (headers[name.toLowerCase()] = `${value}`));
  };
  prototype.abort = function (this: NativeXhr) {
    const watched = all.get(this);
    if (watched?.cancel) {
      watched.cancel();
      watched.responder?.abort();
    }
    return abort.call(this);
  };
  prototype.send = function (this: NativeXhr, body) {
    const watched = all.get(this);
    if (!watched || watched.isSent || this.readyState !== 1) return send.call(this, body);
    watched.isSent = true;
    watched.body = body;
    const exchange = (watched.exchange = quietly(() => traffic.begin(watched, 0)));
    if (exchange?.plan && watched.isAsync) return follow(exchange.plan, this, watched, exchange);
    if (exchange?.plan)
      exchange.tell({ mockNote: 'a synchronous request cannot be mocked, so this is the real answer' });
    try {
      return send.call(this, body);
    } catch (error) {
      exchange?.fail(String(error));
      throw error;
    }
  };
}
