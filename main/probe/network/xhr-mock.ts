import { clearTimer, setTimer } from '../builtins.ts';
import type { Exchange, Outgoing } from './exchange.ts';
import { editsBody, tamper, type Plan } from './rules.ts';
import { responderFor, type NativeXhr, type Responder } from './xhr-answer.ts';
import { responseHeaders } from './xhr-record.ts';

/** The class and its methods as they were before our hooks. */
export type PlainXhr = Pick<XMLHttpRequest, 'open' | 'send' | 'setRequestHeader' | 'abort'> & {
  Xhr: typeof XMLHttpRequest;
};

/** One XMLHttpRequest that a mock or a network condition holds. */
export class HeldXhr {
  readonly responder: Responder;
  isPending = true;
  private readonly timers: number[];
  private shadow?: NativeXhr;

  constructor(
    private readonly plain: PlainXhr,
    private readonly xhr: NativeXhr,
    private readonly request: Outgoing,
    private readonly exchange: Exchange,
    plan: Plan,
  ) {
    this.responder = responderFor(xhr);
    this.timers = [setTimer(() => this.proceed(plan), plan.delayMs)];
    if (xhr.timeout > 0) this.timers.push(setTimer(() => this.fail('timed out', true), xhr.timeout));
  }

  /** Stops whatever is still under way. */
  cancel(): void {
    this.isPending = false;
    this.timers.forEach(clearTimer);
    if (this.shadow && this.shadow.readyState !== 4) this.plain.abort.call(this.shadow);
  }

  private fail(message: string, timedOut = false): void {
    this.cancel();
    this.exchange.fail(message);
    this.responder.fail(message, timedOut);
  }

  private proceed({ error, answer, tamper: rule }: Plan): void {
    const { responder, request } = this;
    if (error) return this.fail(error);
    if (!rule) {
      this.cancel();
      if (answer) return responder.answer(answer, request.url);
      responder.release();
      return this.plain.send.call(this.xhr, request.body as XMLHttpRequestBodyInit);
    }
    const real = (this.shadow = this.sendShadow(editsBody(rule.spec)));
    real.onerror = () => this.fail((typeof real._response === 'string' && real._response) || 'network error');
    real.onload = () => {
      this.cancel();
      const body = real.response as string;
      const changed = tamper({ status: real.status, headers: responseHeaders(real), body }, rule);
      if (changed.note) this.exchange.tell({ mockNote: changed.note });
      responder.answer(changed.answer, real.responseURL);
    };
  }

  /** Fetches the real answer on a second request, which the app never sees. */
  private sendShadow(needsText: boolean): NativeXhr {
    const { plain, xhr } = this;
    const { method, url, headers, body } = this.request;
    const shadow = new plain.Xhr();
    plain.open.call(shadow, method, url, true);
    for (const name of Object.keys(headers)) plain.setRequestHeader.call(shadow, name, headers[name] ?? '');
    shadow.withCredentials = xhr.withCredentials;
    shadow.responseType = needsText || !/blob|arraybuffer/.test(xhr.responseType) ? 'text' : xhr.responseType;
    plain.send.call(shadow, body as XMLHttpRequestBodyInit);
    return shadow as NativeXhr;
  }
}
