import { holderOf, type Hooks } from '../hooks.ts';
import { quietly } from '../quietly.ts';
import { addHeader, headersOf } from './bodies.ts';
import type { Exchange, Traffic } from './exchange.ts';
import { absolute } from './fetch-call.ts';
import type { NativeXhr } from './xhr-answer.ts';
import { HeldXhr, type PlainXhr, type XhrRequest } from './xhr-mock.ts';
import { recordXhr, XHR_EVENTS } from './xhr-record.ts';

interface Opened extends XhrRequest {
  isSent?: boolean;
  exchange?: Exchange;
  record?: (type: string) => void;
  held?: HeldXhr;
}

type Call = (this: NativeXhr, ...args: unknown[]) => unknown;
type Methods = Record<'open' | 'send' | 'setRequestHeader' | 'abort', Call> & { __didCompleteResponse?: Call };

/** A browser turns these arguments into strings. Doing that for it runs an object's `toString` once, as without us. */
const withStrings = (args: unknown[]) =>
  args.map((arg, at) => (at < 2 && typeof arg === 'object' && arg ? `${arg as unknown as string}` : arg));

/** React Native's request keeps what it was told in fields, so its `open` and `setRequestHeader` need no hook. */
const readNative = ({ _method = '', _url, _headers }: NativeXhr): Opened => ({
  method: _method,
  url: String(_url),
  headers: headersOf(_headers),
  isAsync: true,
});

export function hookXhr(Xhr: typeof XMLHttpRequest, hooks: Hooks, traffic: Traffic): void {
  const { open, send, setRequestHeader, abort } = Xhr.prototype;
  const plain: PlainXhr = { Xhr, open, send, setRequestHeader, abort };
  const nativePrototype = holderOf(Xhr.prototype, '__didCompleteResponse') as Methods | undefined;
  const prototype = Xhr.prototype as unknown as Methods;
  // React Native's own addEventListener switches a request to incremental delivery when asked for readystatechange.
  const { addEventListener } = Object.getPrototypeOf(nativePrototype ?? prototype) as EventTarget;
  let all = new WeakMap<XMLHttpRequest, Opened>();
  const uploaders = new WeakSet<object>();
  const heard = new WeakSet<XMLHttpRequest>();

  function begin(xhr: NativeXhr, opened: Opened): Exchange | undefined {
    const exchange = (opened.exchange = traffic.begin(opened, 0));
    opened.record = exchange && recordXhr(xhr, exchange, opened.isAsync);
    if (!exchange || heard.has(xhr)) return exchange;
    heard.add(xhr);
    const onEvent = ({ type }: Event) => quietly(() => all.get(xhr)?.record?.(type));
    for (const type of XHR_EVENTS) addEventListener.call(xhr, type, onEvent, true);
    return exchange;
  }

  const sendWith = (original: Call): Call =>
    function (...args) {
      if (nativePrototype && this?.readyState === 1 && !this._sent) quietly(() => all.set(this, readNative(this)));
      const opened = all.get(this);
      // The browser takes a held request for unsent, and would send it.
      if (!nativePrototype && opened?.held && !opened.held.isReleased)
        throw new DOMException("The object's state must be OPENED.", 'InvalidStateError');
      if (!opened || opened.isSent || this.readyState !== 1) return original.apply(this, args);
      opened.isSent = true;
      opened.body = args[0];
      const exchange = quietly(() => begin(this, opened));
      opened.watchesUpload = nativePrototype !== undefined || uploaders.has(this);
      if (exchange?.plan) return (opened.held = new HeldXhr(plain, this, opened, exchange)).follow(exchange.plan);
      try {
        return original.apply(this, args);
      } catch (error) {
        exchange?.fail(String(error));
        throw error;
      }
    };

  const abortWith = (original: Call): Call =>
    function (...args) {
      all.get(this)?.held?.abort();
      return original.apply(this, args);
    };

  /** Only this call is told why a request failed. It is not kept for the app's `fetch`, nor told to the debugger. */
  const completeWith = (original: Call): Call =>
    function (...args) {
      const [id, error, timedOut] = args;
      if (id === this._requestId && typeof error === 'string' && error && !timedOut)
        all.get(this)?.exchange?.fail(error);
      return original.apply(this, args);
    };

  const openWith = (original: Call): Call =>
    function (...given) {
      const args = withStrings(given);
      const earlier = all.get(this);
      earlier?.held?.release();
      // The app may send from the event that `open` fires, so the request must be known before the call.
      quietly(() => {
        all.delete(this);
        const [method, url] = [String(args[0]).toUpperCase(), absolute(String(args[1]))];
        all.set(this, { method, url, headers: {}, isAsync: args.length < 3 || Boolean(args[2]) });
      });
      try {
        original.apply(this, args);
      } catch (error) {
        // A refused `open` leaves the earlier request running.
        if (earlier) all.set(this, earlier);
        else all.delete(this);
        throw error;
      }
      earlier?.held?.cancel();
      earlier?.exchange?.fail('aborted');
    };

  const setHeaderWith = (original: Call): Call =>
    function (...given) {
      const args = withStrings(given);
      original.apply(this, args);
      const headers = all.get(this)?.headers;
      if (headers) addHeader(headers, String(args[0]), args[1]);
    };

  hooks.wrap(prototype, 'send', sendWith);
  hooks.wrap(prototype, 'abort', abortWith);
  if (nativePrototype) hooks.wrap(nativePrototype, '__didCompleteResponse', completeWith);
  else {
    hooks.watchGetter(prototype, 'upload', (xhr) => uploaders.add(xhr));
    hooks.wrap(prototype, 'open', openWith);
    hooks.wrap(prototype, 'setRequestHeader', setHeaderWith);
  }
  // A request may be opened again unseen, and must then not be taken for the one that we knew.
  hooks.whenTakenOut(() => (all = new WeakMap()));
}
