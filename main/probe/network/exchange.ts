import { isStreamType, MAX_BODY_BYTES } from '../../../shared/network/content.ts';
import { namesOf, operationsOf } from '../../../shared/network/graphql.ts';
import { isDevTraffic } from '../../../shared/network/match.ts';
import { NETWORK_TOPIC, type NetworkReport, type RawBody, type RequestNews } from '../../../shared/probe/network.ts';
import { now, uptimeMs } from '../builtins.ts';
import type { ProbeContext } from '../context.ts';
import { quietly } from '../quietly.ts';
import { storeCookies } from './answer.ts';
import { readBody, wholeBody } from './bodies.ts';
import type { Plan, Rules } from './rules.ts';

export interface Outgoing {
  method: string;
  url: string;
  headers: Record<string, string>;
  body?: unknown;
}

const MAX_HELD_REPORTS = 1000;
const SHORT_BODY_BYTES = 64 * 1024;
/** With no rule to match, the engine names the operation of a longer body, off the app's thread. */
const MAX_UNMOCKED_CHARS = 200_000;

export function errorText(error: unknown): string {
  const { name, message } = (error ?? {}) as Partial<Error>;
  return name === 'AbortError' ? 'aborted' : (message ?? String(error));
}

/** One request on its way, and the reports about it. */
export class Exchange {
  readonly startedAt = now();
  plan?: Plan;
  /** The tool that sent it, when the app did not. */
  sentBy?: string;
  /** How many redirects of mocks led to it. */
  redirects = 0;
  contentType?: string;
  isOver = false;
  isStreaming = false;
  /** A socket is followed again when the hooks return. How any other request ended is not seen. */
  outlivesHooks = false;
  private readonly startMs = uptimeMs();
  private streamedBytes = 0;
  private untold?: RequestNews;
  private endActivity?: () => void;

  constructor(
    readonly id: number,
    private readonly traffic: Traffic,
  ) {}

  get elapsedMs(): number {
    return Math.round(uptimeMs() - this.startMs);
  }

  tell(news: RequestNews): void {
    this.traffic.report({ id: this.id, ...this.untold, ...news });
    this.untold = undefined;
  }

  /** Makes the receipt of the action that caused this wait for it. */
  holdReceipt(end: () => void): void {
    this.endActivity = end;
  }

  respond(status: number, responseHeaders: Record<string, string>, finalUrl?: string): void {
    if (this.isOver) return;
    this.contentType = responseHeaders['content-type'];
    this.untold = { status, responseHeaders, finalUrl, waitMs: this.elapsedMs };
    // A short body follows at once, and one report costs the app less than two.
    if (!(Number(responseHeaders['content-length']) < SHORT_BODY_BYTES)) this.tell({});
    if (isStreamType(this.contentType)) this.stream();
  }

  /** Stores the cookies that its mocks set. Those of a real answer are stored already. */
  storeCookies(url: string): void {
    for (const { spec } of this.plan?.used ?? []) {
      const header = spec.headers?.['set-cookie'];
      const mockNote = header && storeCookies(header, url);
      if (mockNote) this.tell({ mockNote });
    }
  }

  /** The request that `send` makes is the one that this was redirected to. */
  redirect<Result>(send: () => Result): Result {
    this.traffic.redirected = this;
    try {
      return send();
    } finally {
      this.traffic.redirected = undefined;
    }
  }

  /** A stream may never end, so no receipt waits for it. */
  stream(): void {
    if (!this.isStreaming && !this.isOver) this.tell({ state: 'streaming' });
    this.isStreaming = true;
    this.endActivity?.();
  }

  /** Past the cap, only the size is told. */
  chunk(size: number, read: () => RawBody): void {
    const isKept = this.streamedBytes < MAX_BODY_BYTES;
    this.streamedBytes += size;
    this.tell({ chunk: { ...(isKept && read()), bytes: this.streamedBytes } });
  }

  finish(news: RequestNews = {}): void {
    if (this.isOver) return;
    this.isOver = true;
    this.traffic.open.delete(this.id);
    this.tell({ state: 'done', durationMs: this.elapsedMs, ...news });
    this.endActivity?.();
  }

  finishWith(body: unknown, news: RequestNews = {}): void {
    const durationMs = this.elapsedMs;
    try {
      readBody(body, this.contentType, (responseBody) => this.finish({ ...news, durationMs, responseBody }));
    } catch {
      this.finish({ ...news, responseBody: { note: 'could not be read' } });
    }
  }

  fail(error: string): void {
    this.finish({ state: 'failed', error });
  }
}

/** A `fetch` call that may yet turn out to run on a lower layer that we also watch. */
export interface Handover {
  /** Only a layer below this may take it. */
  layer: number;
  request: Outgoing;
  exchange: Exchange;
  isTaken: boolean;
}

/** What the XHR, fetch and WebSocket hooks share. */
export class Traffic {
  readonly open = new Map<number, Exchange>();
  handovers: Handover[] = [];
  /** Set while a tool, and not the app, sends a request. */
  sentBy?: string;
  /** Set while a mock's redirect is followed. */
  redirected?: Exchange;
  droppedReports = 0;
  private held: NetworkReport[] | undefined = [];
  private lastHeldId = 0;
  private count = 0;

  constructor(
    private readonly context: ProbeContext,
    readonly rules: Rules,
  ) {
    context.hooks.whenTakenOut(() => {
      this.handovers = [];
      this.open.forEach((exchange) => exchange.outlivesHooks || exchange.fail('Appglass left before it ended'));
    });
  }

  report(report: NetworkReport): void {
    if (!this.held) return void quietly(() => this.context.report(NETWORK_TOPIC, report));
    // Past the cap, a request that is already held still gets its outcome, or it would look pending for ever.
    const isOutcome = report.id <= this.lastHeldId && !report.chunk && !report.frame;
    if (this.held.length < MAX_HELD_REPORTS || isOutcome) {
      this.held.push(report);
      this.lastHeldId = Math.max(this.lastHeldId, report.id);
    } else this.droppedReports++;
  }

  /** The engine listens only some time after the probe has loaded. */
  release(): void {
    const held = this.held ?? [];
    this.held = undefined;
    held.forEach((report) => this.report(report));
  }

  /** Undefined for traffic that is not the app's. */
  create(url: string): Exchange | undefined {
    if (!this.sentBy && (/^(data|blob):/.test(url) || isDevTraffic(url, this.rules.settings.devPorts)))
      return undefined;
    const exchange = new Exchange(++this.count, this);
    this.open.set(exchange.id, exchange);
    return exchange;
  }

  /** Records a request and decides what mocks do to it. XHR is layer 0, and each `fetch` lies above those before it. */
  begin(request: Outgoing, layer: number): Exchange | undefined {
    const { method, url, headers, body } = request;
    const upper = this.handovers.find(
      (one) => one.layer > layer && one.request.method === method && url.includes(one.request.url),
    );
    if (upper) return this.takeOver(upper, request, layer);
    const exchange = this.create(url);
    if (!exchange) return undefined;
    const requestBody = quietly(() => wholeBody(body, this.rules.signature ? Infinity : MAX_UNMOCKED_CHARS));
    const operations = operationsOf({ url, requestBody });
    const operation = namesOf(operations);
    const plan = (exchange.plan = this.rules.plan({ method, url, operation, operations, body }));
    const [mockedBy, ...alsoMockedBy] = plan?.used?.map(({ id }) => id) ?? [];
    const sentBy = (exchange.sentBy = this.sentBy ?? this.redirected?.sentBy);
    if (this.redirected) exchange.redirects = this.redirected.redirects + 1;
    this.sentBy = this.redirected = undefined;
    this.describe(exchange, request, {
      startedAt: exchange.startedAt,
      method,
      url,
      operation,
      sentBy,
      requestHeaders: headers,
      stack: sentBy ? undefined : new Error().stack,
      mockedBy,
      alsoMockedBy: alsoMockedBy.length ? alsoMockedBy : undefined,
      stoppedOperations: plan?.stoppedOperations,
      sentUrl: plan?.rest?.url,
      condition: plan?.condition,
      heldMs: plan && (plan.answer || plan.error ? null : plan.delayMs),
    });
    exchange.holdReceipt(
      this.context.activity.begin('a request', { id: `${method} ${url.split('?')[0]} ${operation}` }),
    );
    return exchange;
  }

  /** The lower layer sees what really leaves, so it reports from here on, unless the upper one tampers with the answer. */
  private takeOver(upper: Handover, request: Outgoing, layer: number): Exchange | undefined {
    const { exchange } = upper;
    upper.isTaken = true;
    // The record of a batch keeps all its operations.
    if (!exchange.plan?.rest) this.describe(exchange, request, { url: request.url, requestHeaders: request.headers });
    // While it tampers, every layer below must stay silent in turn.
    upper.layer = exchange.plan?.tamper ? layer : 0;
    if (exchange.plan?.tamper) return undefined;
    exchange.plan = undefined;
    return exchange;
  }

  private describe(exchange: Exchange, { body, headers }: Outgoing, news: RequestNews): void {
    let unsent: RequestNews | undefined = news;
    quietly(() =>
      readBody(body, headers['content-type'], (requestBody) =>
        unsent ? (unsent.requestBody = requestBody) : exchange.tell({ requestBody }),
      ),
    );
    unsent = undefined;
    exchange.tell(news);
  }
}
