import { Listeners } from '../listeners.ts';
import { isThenable } from '../preview.ts';
import { quietly } from '../quietly.ts';
import { textBody } from './bodies.ts';
import { errorText, type Exchange, type Handover, type Traffic } from './exchange.ts';
import type { ResponseWatch } from './fetch-body.ts';
import { readBrowserCall, readCall, type FetchCall } from './fetch-call.ts';
import { HeldFetch } from './fetch-mock.ts';
import { overhear, relay, relayAbortable, type Outcome } from './promises.ts';

export type Fetch = (this: unknown, ...args: unknown[]) => Promise<Response>;
/** Who made a `fetch`: the browser, a library such as Expo, or the app. */
export type Maker = 'browser' | 'library' | 'app';

/** Records and mocks the calls of one `fetch` function. */
export class FetchLayer {
  /** Whether its requests reach the network without passing a lower layer. Unknown until one has come back. */
  standsAlone?: boolean;
  /** Emits when a request has shown that it does, or that it does not. */
  readonly learned = new Listeners();
  private readonly RealRequest?: typeof Request;

  constructor(
    readonly original: Fetch,
    readonly maker: Maker,
    private readonly height: number,
    private readonly traffic: Traffic,
    private readonly responses: ResponseWatch,
  ) {
    if (maker !== 'browser') return;
    this.standsAlone = true;
    this.RealRequest = Request;
  }

  call(self: unknown, args: unknown[]): Promise<Response> {
    const { RealRequest, original, traffic } = this;
    // The browser refuses any other receiver, before it reads an argument.
    if (RealRequest && (self ?? globalThis) !== globalThis) return original.apply(self, args);
    const call = quietly(() => (RealRequest ? readBrowserCall(RealRequest, args) : readCall(args)));
    if (!call) return original.apply(self, args);
    const { laterBody } = call;
    if (!laterBody || !traffic.rules.needBodies) return this.run(self, call);
    return laterBody.then((body) => this.run(self, { ...call, body, laterBody: undefined }));
  }

  private run(self: unknown, call: FetchCall): Promise<Response> {
    const exchange = quietly(() => this.traffic.begin(call, this.height));
    call.laterBody?.then(
      (text) => exchange?.tell({ requestBody: textBody(text) }),
      () => exchange?.tell({ requestBody: { note: 'could not be read' } }),
    );
    if (!exchange) return this.original.apply(self, call.args);
    const { plan } = exchange;
    if (!plan) return this.send(self, call, exchange);
    const held = new HeldFetch(call, exchange, {
      send: (changed) => this.send(self, changed, exchange),
      fetch: (next) => this.run(self, next),
      record: (response) => this.responses.record(response, exchange, call),
    });
    return relay(held.follow(plan), {
      fulfilled() {},
      rejected: (error) => exchange.fail(errorText(error)),
    });
  }

  private send(self: unknown, call: FetchCall, exchange: Exchange): Promise<Response> {
    const { traffic } = this;
    const isTampered = exchange.plan?.tamper !== undefined;
    const handover: Handover = { layer: this.height, request: call, exchange, isTaken: false };
    const withdraw = () => (traffic.handovers = traffic.handovers.filter((other) => other !== handover));
    const outcome: Outcome<Response> = {
      fulfilled: (response) => {
        withdraw();
        // One that serves some requests itself and passes others on still needs watching.
        const wasAlone = this.standsAlone;
        this.standsAlone ||= !handover.isTaken;
        if (!wasAlone) this.learned.emit();
        if (!handover.isTaken && !isTampered) this.responses.record(response, exchange, call);
      },
      rejected(error) {
        withdraw();
        if (!handover.isTaken) exchange.fail(errorText(error));
      },
    };
    traffic.handovers.push(handover);
    let sending: Promise<Response>;
    try {
      sending = this.original.apply(self, call.args);
    } catch (error) {
      quietly(() => outcome.rejected(error));
      throw error;
    }
    if (this.standsAlone && this.maker !== 'app') withdraw();
    return quietly(() => this.listen(sending, call.signal, outcome)) ?? sending;
  }

  private listen(sending: Promise<Response>, signal: FetchCall['signal'], outcome: Outcome<Response>) {
    if (!isThenable(sending)) outcome.fulfilled(sending);
    // A `fetch` that is written in JavaScript may keep its promise, add to it, or settle it within a few microtasks.
    else if (this.maker !== 'browser') return overhear(sending, outcome);
    else if (signal?.aborted) outcome.rejected({ name: 'AbortError' });
    else return signal ? relayAbortable(sending, signal, outcome) : relay(sending, outcome);
    return sending;
  }
}
