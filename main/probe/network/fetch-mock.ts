import { clearTimer, setTimer } from '../builtins.ts';
import { headersOf, toUtf8 } from './bodies.ts';
import type { Exchange } from './exchange.ts';
import type { FetchCall } from './fetch-call.ts';
import { editsBody, tamper, type Answer, type Plan } from './rules.ts';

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
      clearTimer(timer);
      reject((signal?.reason as Error | undefined) ?? Object.assign(new Error('Aborted'), { name: 'AbortError' }));
    };
    const timer = setTimer(() => {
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

/** Does to a `fetch` what a mock or a network condition says. `send` makes the real request. */
export const followPlan = (plan: Plan, exchange: Exchange, call: FetchCall, send: () => Promise<Response>) =>
  delay(plan.delayMs, call.signal).then(() => follow(plan, exchange, call.url, send));
