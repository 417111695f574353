import { isRedirect } from '../../../shared/network/content.ts';
import { partsOf } from '../../../shared/network/url.ts';
import { clearTimer, setTimer } from '../builtins.ts';
import { asReceived, isBodiless, MAX_REDIRECTS, redirectOf, type Answer } from './answer.ts';
import { headersOf } from './bodies.ts';
import type { Exchange, Outgoing } from './exchange.ts';
import { bodyToResend, withRequest, type FetchCall } from './fetch-call.ts';
import { disguise, toResponse } from './fetch-response.ts';
import type { Plan } from './rules.ts';
import type { Tamper } from './tamper.ts';

/** What a mock needs of the `fetch` that it stands in for. */
export interface RealFetch {
  /** Sends the request that the exchange records. */
  send(call: FetchCall): Promise<Response>;
  /** Makes a new request, which has its own record and its own mocks. */
  fetch(call: FetchCall): Promise<Response>;
  /** Records a response as the app reads it. */
  record(response: Response): void;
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

/** Apps tell a lost connection from other errors by their platform's own words. */
const networkError = (message = 'Network request failed') =>
  new TypeError(message === 'Network request failed' && typeof document !== 'undefined' ? 'Failed to fetch' : message);

/** One call of `fetch` that a mock or a network condition holds. */
export class HeldFetch {
  constructor(
    private readonly call: FetchCall,
    private readonly exchange: Exchange,
    private readonly real: RealFetch,
  ) {}

  follow({ delayMs, error, answer, tamper, rest }: Plan): Promise<Response> {
    const { call, real } = this;
    return delay(delayMs, call.signal).then(() => {
      if (error) throw networkError(error);
      if (answer) return this.deliver(answer);
      const sending = real.send(rest ? withRequest(call, { ...call, ...rest }) : call);
      return tamper ? sending.then((response) => this.change(response, tamper)) : sending;
    });
  }

  private change(response: Response, tamper: Tamper): Response | Promise<Response> {
    const { status, statusText, url, redirected } = response;
    if (!status) {
      this.exchange.finish({ mockNote: 'the browser hides this answer from the page, so it was not changed' });
      return response;
    }
    const apply = (body: string) => tamper.apply({ status, statusText, headers: headersOf(response.headers), body });
    if (tamper.needsText)
      return response.text().then((text) => {
        const { answer, note } = apply(text);
        return this.deliver(answer, { url: url || this.call.url, redirected }, note);
      });
    const { answer } = apply('');
    if (isBodiless(this.call.method, answer.status) || (answer.status !== status && redirectOf(answer, this.call)))
      return this.deliver(answer, { url: url || this.call.url, redirected });
    // The body stays the real one, so that it can stream.
    this.exchange.storeCookies(url);
    const head = headOf(asReceived(answer, this.call.method));
    this.real.record(disguise(response, () => head));
    return response;
  }

  private deliver(answer: Answer, from = { url: this.call.url, redirected: false }, mockNote?: string) {
    const { call, exchange } = this;
    const received = asReceived(answer, call.method);
    const next = redirectOf(answer, { ...call, url: from.url });
    exchange.storeCookies(from.url);
    exchange.respond(answer.status, answer.headers, from.url);
    // The next request begins first, so that the receipt never finds the app idle between the two.
    const response = next && call.settings.redirect !== 'manual' ? this.redirect(next) : this.show(received, from);
    exchange.finishWith(received.body, mockNote ? { mockNote } : {});
    return response;
  }

  /** A browser tells a page nothing of a redirect that the page would not have it follow. */
  private show(answer: Answer, from: { url: string; redirected: boolean }): Response {
    const { method, settings } = this.call;
    if (settings.redirect !== 'manual' || !isRedirect(answer.status) || typeof document === 'undefined')
      return toResponse(answer, method, from);
    const hidden = toResponse({ ...answer, status: 204, headers: {} }, method, from);
    return disguise(hidden, () => ({ type: 'opaqueredirect', status: 0, statusText: '', ok: false }));
  }

  private redirect(next: Outgoing): Promise<Response> {
    const { call, exchange, real } = this;
    const { redirect } = call.settings;
    if (redirect === 'error' || exchange.redirects >= MAX_REDIRECTS || !partsOf(next.url).origin.startsWith('http'))
      return Promise.reject(networkError());
    const send = (body: unknown) => exchange.redirect(() => real.fetch(withRequest(call, { ...next, body })));
    const unread = next.method === call.method ? bodyToResend(call) : undefined;
    return (unread ? unread.then(send) : send(next.body)).then((last) => disguise(last, () => ({ redirected: true })));
  }
}

const headOf = ({ status, statusText, headers }: Answer) => ({
  status,
  statusText,
  ok: status >= 200 && status < 300,
  headers: new Headers(headers),
});
