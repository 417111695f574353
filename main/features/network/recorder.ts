import type { RequestNews } from '../../../shared/probe/network.ts';
import type { RunStamp } from '../../../shared/timeline/entry.ts';
import { SOURCES, type Source } from '../../runtimes/network.ts';
import { canonical, RequestRecord, type Stores } from './record.ts';

interface Tracked {
  record: RequestRecord;
  line: string;
  startedAt: number;
  heldMs: number | null;
  ids: Partial<Record<Source, string>>;
  /** The source whose word counts. The others only fill its gaps. */
  owner: Source;
  /** The native stack's reason for a failure, which the app is not told. */
  nativeError?: string;
}

/** What a browser tells the page of any failure, and what React Native tells the debugger of any. */
const VAGUE_ERROR = /^(network error|Failed to fetch)$/;
const NO_REASON = 'net::ERR_FAILED';
const MAX_TRACKED = 1000;
/** The native stack reports a request this long after the app at most, and a little before it only through rounding. */
const MAX_LAG_MS = 5000;
const MAX_LEAD_MS = 20;

/** Merges what the sources tell of one run's requests, so that each is on the timeline once. */
export class Recorder {
  readonly #byId = new Map<string, Tracked>();
  readonly #tracked = new Set<Tracked>();

  constructor(
    private readonly stores: Stores,
    private readonly runStamp: RunStamp,
  ) {}

  /** Returns the record when this news created it. With `mergeOnly`, a request that no other source saw is dropped. */
  tell(source: Source, id: string, news: RequestNews, { mergeOnly = false } = {}): RequestRecord | undefined {
    const known = this.#byId.get(`${source} ${id}`);
    if (known) return void this.#apply(known, source, news);
    const { startedAt, url, method } = news;
    if (startedAt === undefined || url === undefined) return undefined;
    const line = `${method} ${canonical(news.sentUrl ?? url)}`;
    const twin = news.heldMs === null ? undefined : this.#findTwin(source, line, startedAt, news.heldMs ?? 0);
    if (!twin && mergeOnly) return undefined;
    const tracked = twin ?? {
      record: new RequestRecord(this.stores, this.runStamp, news),
      line,
      startedAt,
      heldMs: news.heldMs === undefined ? 0 : news.heldMs,
      ids: {},
      owner: source,
    };
    tracked.ids[source] = id;
    this.#byId.set(`${source} ${id}`, tracked);
    if (!twin) return this.#track(tracked).record;
    if (SOURCES.indexOf(source) < SOURCES.indexOf(twin.owner)) twin.owner = source;
    return void this.#apply(twin, source, news);
  }

  /** Whether the response's body is still to be had from this source alone. */
  wantsBody(source: Source, id: string): boolean {
    const tracked = this.#byId.get(`${source} ${id}`);
    const entry = tracked?.record.entry;
    return !!entry && !entry.responseBody && (tracked.owner === source || entry.state === 'streaming');
  }

  flush(): void {
    for (const { record } of this.#tracked) record.flush();
  }

  /** Ends the records whose outcome can no longer arrive: all, or all but the probe's that are `stillOpen`. */
  abandon(error: string, stillOpen: string[] = []): void {
    for (const { record, ids } of this.#tracked)
      if (record.isOpen && !stillOpen.includes(ids.probe ?? '')) record.update({ state: 'failed', error });
  }

  #findTwin(source: Source, line: string, startedAt: number, heldMs: number): Tracked | undefined {
    for (const other of this.#tracked) {
      if (other.line !== line || other.heldMs === null || other.ids[source] !== undefined) continue;
      const lag = source === 'probe' ? other.startedAt - startedAt : startedAt - other.startedAt;
      const lead = source === 'probe' || other.owner === 'probe' ? MAX_LEAD_MS : MAX_LAG_MS;
      if (lag >= -lead && lag <= MAX_LAG_MS + heldMs + other.heldMs) return other;
    }
    return undefined;
  }

  #track(tracked: Tracked): Tracked {
    this.#tracked.add(tracked);
    for (const oldest of this.#tracked) {
      if (this.#tracked.size <= MAX_TRACKED) break;
      if (oldest.record.isOpen) continue;
      this.#tracked.delete(oldest);
      for (const [source, id] of Object.entries(oldest.ids)) this.#byId.delete(`${source} ${id}`);
    }
    return tracked;
  }

  #apply(tracked: Tracked, source: Source, news: RequestNews): void {
    const { record } = tracked;
    const { entry } = record;
    if (!entry) return;
    if (source === tracked.owner) {
      const isVague = VAGUE_ERROR.test(news.error ?? '');
      return record.update({ ...news, error: (isVague && tracked.nativeError) || news.error });
    }
    const {
      redirects,
      requestHeaders,
      wireHeaders = requestHeaders ?? {},
      requestBody,
      responseBody,
      state,
      error,
      durationMs,
    } = news;
    const reason = error === NO_REASON ? undefined : error;
    tracked.nativeError ??= reason;
    const fill: RequestNews = {
      ...(redirects && { redirects }),
      ...(Object.keys(wireHeaders).some((name) => !(name in entry.requestHeaders)) && { wireHeaders }),
      ...(requestBody && !entry.requestBody && { requestBody }),
      ...(reason && VAGUE_ERROR.test(entry.error ?? '') && { error: reason }),
      // The probe follows some bodies only as far as the app reads them.
      ...(entry.state === 'streaming' && state === 'done' && { state, durationMs }),
      ...(responseBody && !entry.responseBody && !entry.mockedBy && { responseBody }),
    };
    if (Object.keys(fill).length) record.update(fill);
  }
}
