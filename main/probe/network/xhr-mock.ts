import { clearTimer, setTimer } from '../builtins.ts';
import { asReceived, MAX_REDIRECTS, redirectOf, type Answer } from './answer.ts';
import { sizeOf } from './bodies.ts';
import type { Exchange, Outgoing } from './exchange.ts';
import type { Plan } from './rules.ts';
import { nativeResponder, type NativeXhr, type Responder } from './xhr-answer.ts';
import { browserResponder } from './xhr-browser-answer.ts';
import { responseHeaders } from './xhr-record.ts';

/** The class and its methods as they were before our hooks. */
export type PlainXhr = Pick<XMLHttpRequest, 'open' | 'send' | 'setRequestHeader' | 'abort'> & {
  Xhr: typeof XMLHttpRequest;
};

export interface XhrRequest extends Outgoing {
  isAsync: boolean;
  /** Whether the app may be listening to `upload`. A listener of ours would make a browser send a preflight request. */
  watchesUpload?: boolean;
}

/** One XMLHttpRequest that a mock or a network condition holds. */
export class HeldXhr {
  /** Whether the request has gone back to the platform. */
  isReleased = false;
  private readonly responder: Responder;
  private readonly timers: number[] = [];
  private readonly bodyBytes?: number;
  private isUploaded = false;
  private shadow?: NativeXhr;

  constructor(
    private readonly plain: PlainXhr,
    private readonly xhr: NativeXhr,
    private readonly request: XhrRequest,
    private readonly exchange: Exchange,
  ) {
    const { method, body, isAsync } = request;
    this.responder = xhr.__didCreateRequest ? nativeResponder(xhr) : browserResponder(xhr, isAsync);
    this.bodyBytes = body === undefined || body === null || /^(GET|HEAD)$/.test(method) ? undefined : sizeOf(body);
  }

  follow(plan: Plan): void {
    const { timeout } = this.xhr;
    // Waiting would freeze the page.
    if (!this.request.isAsync) return this.proceed(plan);
    this.timers.push(setTimer(() => this.proceed(plan), plan.delayMs));
    if (timeout > 0) this.timers.push(setTimer(() => this.fail('timed out', true), timeout));
    if (plan.error || plan.answer || plan.tamper) this.responder.begin(this.bodyBytes);
  }

  abort(): void {
    this.cancel();
    if (!this.isReleased) this.responder.abort();
  }

  /** Takes our hands off the request, for the platform to send it or the app to open it again. */
  release(): void {
    this.isReleased = true;
    this.responder.release();
  }

  /** Stops whatever is still under way. */
  cancel(): void {
    const { shadow } = this;
    this.timers.forEach(clearTimer);
    if (shadow && shadow.readyState !== 4) shadow.abort();
  }

  private fail(message: string, timedOut = false): void {
    this.cancel();
    this.exchange.fail(message);
    this.responder.fail(message, timedOut);
  }

  private proceed({ error, answer, tamper, rest }: Plan): void {
    const { plain, request } = this;
    if (error) return this.fail(error);
    if (answer) return this.deliver(answer, request.url);
    if (!tamper) {
      this.cancel();
      this.release();
      return plain.send.call(this.xhr, request.body as XMLHttpRequestBodyInit);
    }
    this.sendShadow(plain, { ...request, ...rest }, tamper.needsText, (real, url) => {
      const { answer: changed, note } = tamper.apply(real);
      if (note) this.exchange.tell({ mockNote: note });
      this.deliver(changed, url);
    });
  }

  private deliver(answer: Answer, url: string): void {
    const { exchange, request, plain } = this;
    const next = redirectOf(answer, { ...request, url });
    exchange.storeCookies(url);
    if (!next) return this.finish(answer, url);
    if (exchange.redirects >= MAX_REDIRECTS || !next.url.startsWith('http'))
      return this.fail('the redirect leads nowhere');
    exchange.respond(answer.status, answer.headers, url);
    // Through the hooks, so that it has its own record and its own mocks.
    exchange.redirect(() => this.sendShadow(plain.Xhr.prototype, next, false, (last, from) => this.finish(last, from)));
    exchange.finish();
  }

  private finish(answer: Answer, url: string): void {
    const { responder, bodyBytes } = this;
    this.cancel();
    if (bodyBytes !== undefined && !this.isUploaded) responder.upload(bodyBytes, bodyBytes);
    responder.answer(asReceived(answer, this.request.method), url);
  }

  /** Gets an answer on a second request, which the app never sees. */
  private sendShadow(
    { open, setRequestHeader, send }: Omit<PlainXhr, 'Xhr'>,
    { method, url, headers, body }: Outgoing,
    needsText: boolean,
    done: (answer: Answer, url: string) => void,
  ): void {
    const { xhr, request } = this;
    const shadow = (this.shadow = new this.plain.Xhr() as NativeXhr);
    const load = () => {
      const { status, statusText, responseURL } = shadow;
      done({ status, statusText, headers: responseHeaders(shadow), body: shadow.response as string }, responseURL);
    };
    open.call(shadow, method, url, request.isAsync);
    for (const name of Object.keys(headers)) setRequestHeader.call(shadow, name, headers[name] ?? '');
    shadow.withCredentials = xhr.withCredentials;
    if (!needsText && /blob|arraybuffer/.test(xhr.responseType)) shadow.responseType = xhr.responseType;
    if (request.isAsync) {
      shadow.onload = load;
      shadow.onerror = () => this.fail((typeof shadow._response === 'string' && shadow._response) || 'network error');
    }
    if (request.watchesUpload)
      shadow.upload.addEventListener('progress', ({ loaded, total }) => {
        this.isUploaded = loaded >= total;
        this.responder.upload(loaded, total);
      });
    send.call(shadow, body as XMLHttpRequestBodyInit);
    if (!request.isAsync) load();
  }
}
