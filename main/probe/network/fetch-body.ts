import { isMediaType, isTextType, MAX_BODY_BYTES } from '../../../shared/network/content.ts';
import { toJson } from '../builtins.ts';
import { holderOf, type Hooks } from '../hooks.ts';
import { peek } from '../peek.ts';
import { quietly } from '../quietly.ts';
import { bytesBody, headersOf } from './bodies.ts';
import { recordCopy } from './body-copy.ts';
import { errorText, type Exchange, type Outgoing } from './exchange.ts';
import { relay } from './promises.ts';

type Methods = Record<PropertyKey, (this: object, ...args: unknown[]) => unknown>;
/** Stands between the app and one call of a method. `run` makes the call. */
type Spy = (body: Body, run: () => unknown, self: object) => unknown;

interface Body {
  exchange: Exchange;
  /** Stops our own reading of a clone. Absent when we see only what the app reads. */
  letGo?: () => void;
}

const WHOLE_READS = ['text', 'json', 'arrayBuffer', 'bytes', 'blob'];
/** After these, the app can cancel a stream without our seeing it. */
const HAND_OFFS = ['pipeTo', 'pipeThrough', 'tee', 'values', (Symbol as { asyncIterator?: symbol }).asyncIterator];

const cancel: Spy = ({ exchange, letGo }, run) => {
  quietly(() => letGo?.());
  exchange.finish();
  return run();
};

const handOff: Spy = ({ letGo }, run) => {
  quietly(() => letGo?.());
  return run();
};

/** A read can be answered from a buffer at once, so the app gets the stream's very promise, and no later one. */
const readChunk: Spy = ({ exchange, letGo }, run) => {
  const reading = run() as Promise<ReadableStreamReadResult<Uint8Array>>;
  if (letGo && !exchange.isStreaming) return reading;
  reading.then(
    ({ done, value }) =>
      quietly(() => {
        if (done) exchange.finish();
        else if (!letGo) exchange.chunk(value.length, () => bytesBody(value, exchange.contentType));
      }),
    (error) => exchange.fail(errorText(error)),
  );
  return reading;
};

const readWhole =
  (name: string): Spy =>
  ({ exchange }, run, response) => {
    if (!exchange.isStreaming || (response as Response).bodyUsed) return run();
    return relay(run() as Promise<unknown>, {
      fulfilled: (body) => exchange.finishWith(name === 'json' ? toJson(body) : body),
      rejected: (error) =>
        error instanceof SyntaxError
          ? exchange.finish({ responseBody: { note: 'the app read it as JSON, which it is not' } })
          : exchange.fail(errorText(error)),
    });
  };

/** Records the responses of a `fetch` that does not run on XHR. It hooks their prototypes, and adds nothing to the objects. */
export class ResponseWatch {
  /** By response, stream and reader. */
  private readonly bodies = new WeakMap<object, Body>();
  private readonly hooked = new WeakMap<object, Set<PropertyKey>>();

  constructor(private readonly hooks: Hooks) {}

  record(response: Response, exchange: Exchange, request: Outgoing): void {
    try {
      this.follow(response, exchange, 'accept-encoding' in request.headers);
    } catch {
      // The app's own `fetch` can resolve with anything.
      exchange.finish({ responseBody: { note: 'could not be read' } });
    }
  }

  private follow(response: Response, exchange: Exchange, mayBeCompressed: boolean): void {
    const headers = headersOf(response.headers);
    const bytes = Number(headers['content-length'] ?? NaN);
    exchange.respond(response.status, headers, response.url);
    const { contentType } = exchange;
    if (bytes === 0 || [0, 204, 205, 304].indexOf(response.status) >= 0) return exchange.finish();
    if (isMediaType(contentType) || (bytes > MAX_BODY_BYTES && !isTextType(contentType)))
      return exchange.finish({ responseBody: { bytes: bytes || undefined, note: 'binary' } });
    const mayEnd =
      !exchange.isStreaming && (bytes <= MAX_BODY_BYTES || (isNaN(bytes) && /json|xml|html/.test(contentType ?? '')));
    // Expo's response cannot be cloned before SDK 56.
    const copy = mayEnd ? quietly(() => response.clone()) : undefined;
    const body: Body = { exchange, letGo: copy && recordCopy(copy, exchange, mayBeCompressed) };
    if (!copy) exchange.stream();
    this.bodies.set(response, body);
    for (const name of WHOLE_READS) this.spy(response, name, readWhole(name));
    const stream = peek(response, 'body');
    if (stream) return this.watchStream(stream, body);
    // Expo starts streaming when `body` is first read, so that is left to the app.
    const holder = this.claim(response, 'body');
    if (holder) this.hooks.watchGetter(holder, 'body', (self, value) => this.watchStream(value, this.bodies.get(self)));
  }

  private watchStream(stream: unknown, body: Body | undefined): void {
    if (!stream || !body || body.exchange.isOver) return;
    this.bodies.set(stream, body);
    this.spy(stream, 'cancel', (known, run, self) =>
      (self as ReadableStream).locked ? run() : cancel(known, run, self),
    );
    for (const name of HAND_OFFS) if (name) this.spy(stream, name, handOff);
    this.spy(stream, 'getReader', (known, run) => {
      const reader = run() as object;
      this.bodies.set(reader, known);
      this.spy(reader, 'cancel', cancel);
      this.spy(reader, 'read', readChunk);
      return reader;
    });
  }

  private spy(instance: object, name: PropertyKey, spy: Spy): void {
    const { bodies } = this;
    const holder = this.claim(instance, name);
    if (!holder) return;
    this.hooks.wrap(
      holder as Methods,
      name,
      (original) =>
        function (...args) {
          const body = bodies.get(this);
          const run = () => original.apply(this, args);
          return body && !body.exchange.isOver ? spy(body, run, this) : run();
        },
    );
  }

  /** The prototype that gives `instance` this property, unless it is hooked already. */
  private claim(instance: object, name: PropertyKey): object | undefined {
    const holder = holderOf(instance, name);
    if (!holder || holder === instance) return undefined;
    const names = this.hooked.get(holder) ?? new Set();
    if (names.has(name)) return undefined;
    this.hooked.set(holder, names.add(name));
    return holder;
  }
}
