import { appGlobal } from '../context.ts';
import { quietly } from '../quietly.ts';
import { headersOf, toUtf8 } from './bodies.ts';
import type { Exchange, Handover, Outgoing, Traffic } from './exchange.ts';
import { errorText, observeResponse } from './fetch-body.ts';
import { editsBody, tamper, type Answer, type Plan } from './rules.ts';

type Fetch = ((...args: unknown[]) => Promise<Response>) & { polyfill?: boolean };

export const absolute = (url: string): string =>
  typeof document === 'undefined' ? url : new URL(url, document.baseURI).href;

function describe(input: unknown, init: RequestInit = {}): Outgoing & { signal?: AbortSignal | null } {
  const request = (typeof input === 'object' && input && 'url' in input ? input : {}) as Partial<Request> & {
    _bodyInit?: unknown;
  };
  return {
    method: (init.method ?? request.method ?? 'GET').toUpperCase(),
    url: absolute(request.url ?? String(input)),
    headers: headersOf(init.headers ?? request.headers),
    body: init.body ?? request._bodyInit,
    signal: init.signal ?? request.signal,
  };
}

function toResponse({ status, headers, body }: Answer, url: string): Response {
  const response = new Response([204, 205, 304].indexOf(status) >= 0 ? null : body, { status, headers });
  Object.defineProperty(response, 'url', { value: url, configurable: true });
  // React Native's Response has no stream, but an app on Expo's fetch may read one.
  if (!('body' in response) && typeof ReadableStream === 'function') {
    const start = (controller: ReadableStreamDefaultController) => {
      controller.enqueue(typeof body === 'string' ? toUtf8(body) : new Uint8Array(body as ArrayBuffer));
      controller.close();
    };
    Object.defineProperty(response, 'body', { value: new ReadableStream({ start }) });
  }
  return response;
}

function delay(delayMs: number, signal?: AbortSignal | null): Promise<void> {
  return new Promise((resolve, reject) => {
    const abort = () => {
      clearTimeout(timer);
      reject((signal?.reason as Error | undefined) ?? Object.assign(new Error('Aborted'), { name: 'AbortError' }));
    };
    const timer = setTimeout(() => {
      signal?.removeEventListener('abort', abort);
      resolve();
    }, delayMs);
    if (signal?.aborted) abort();
    else signal?.addEventListener('abort', abort);
  });
}

function follow(
  { error, answer, tamper: rule }: Plan,
  exchange: Exchange,
  url: string,
  send: () => Promise<Response>,
): Response | Promise<Response> {
  const deliver = (given: Answer, from: string, mockNote?: string) => {
    exchange.respond(given.status, given.headers, from);
    exchange.finishWith(given.body, { mockNote });
    return toResponse(given, from);
  };
  if (error) throw new TypeError(error);
  if (answer) return deliver(answer, url);
  if (!rule) return send();
  return send().then((real) => {
    const reading: Promise<Answer['body']> = editsBody(rule.spec) ? real.text() : real.arrayBuffer();
    return reading.then((body) => {
      const changed = tamper({ status: real.status, headers: headersOf(real.headers), body }, rule);
      return deliver(changed.answer, real.url || url, changed.note);
    });
  });
}

function wrap(original: Fetch, layer: number, traffic: Traffic): Fetch {
  /** True once a request has come back without passing a lower layer. */
  let standsAlone = false;

  function run(self: unknown, args: unknown[], request: ReturnType<typeof describe>): Promise<Response> {
    const exchange = quietly(() => traffic.begin(request, layer));
    if (!exchange) return original.apply(self, args);
    const { plan } = exchange;
    const handover: Handover = { layer, request, exchange, isTaken: false };
    const withdraw = () => (traffic.handovers = traffic.handovers.filter((other) => other !== handover));
    const failed = (error: unknown): never => {
      withdraw();
      if (!handover.isTaken || plan?.tamper) exchange.fail(errorText(error));
      throw error;
    };
    const send = () => {
      traffic.handovers.push(handover);
      const sending = Promise.resolve(original.apply(self, args));
      if (standsAlone) withdraw();
      return sending.then((response) => {
        withdraw();
        standsAlone = !handover.isTaken;
        if (
          standsAlone &&
          !plan?.tamper &&
          !quietly(() => (observeResponse(response, exchange, 'accept-encoding' in request.headers), true))
        )
          exchange.finish({ responseBody: { note: 'could not be read' } });
        return response;
      });
    };
    try {
      return (
        plan ? delay(plan.delayMs, request.signal).then(() => follow(plan, exchange, request.url, send)) : send()
      ).catch(failed);
    } catch (error) {
      return failed(error);
    }
  }

  function fetch(this: unknown, ...args: unknown[]): Promise<Response> {
    const request = quietly(() => describe(args[0], (args[1] ?? undefined) as RequestInit | undefined));
    if (!request) return original.apply(this, args);
    const [input] = args;
    // A browser's Request gives its body only later. Multipart bodies are left to the debugger's own record.
    const hasHiddenText =
      typeof document !== 'undefined' &&
      request.body === undefined &&
      input instanceof Request &&
      !input.bodyUsed &&
      /json|graphql|urlencoded|^text/.test(request.headers['content-type'] ?? '') &&
      !/^(GET|HEAD)$/.test(request.method);
    return hasHiddenText
      ? input
          .clone()
          .text()
          .then((body) => run(this, args, { ...request, body }))
      : run(this, args, request);
  }
  return Object.assign(fetch, original);
}

/** Returns the function that puts the hook in place, or back: a polyfill that redefines the global removes it. */
export function fetchHook(traffic: Traffic): () => void {
  const wrappers = new WeakMap<Fetch, Fetch>();
  let layers = 0;
  let current: unknown;
  const get = () => current;
  function set(value: unknown): void {
    const given = value as Fetch;
    // React Native's own fetch runs on XHR.
    if (typeof value !== 'function' || (given.polyfill && !layers && given.name === 'fetch'))
      return void (current = value);
    const wrapper = wrappers.get(given) ?? wrap(given, ++layers, traffic);
    wrappers.set(given, wrapper).set(wrapper, wrapper);
    current = wrapper;
  }
  return () => {
    const descriptor = Object.getOwnPropertyDescriptor(appGlobal, 'fetch');
    if (!descriptor?.configurable || descriptor.get === get) return;
    set(appGlobal.fetch);
    Object.defineProperty(appGlobal, 'fetch', { get, set, configurable: true, enumerable: descriptor.enumerable });
  };
}
