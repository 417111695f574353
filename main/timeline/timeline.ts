import { EventEmitter } from 'node:events';
import { LRUCache } from 'lru-cache';
import type { Caller } from '../../shared/timeline/call.ts';
import { ID_LETTERS, type Entry, type EventKind, type Events, type RunStamp } from '../../shared/timeline/entry.ts';
import type { Config } from '../base/config.ts';
import type { Vault } from '../vault/vault.ts';
import { Ring, type RingLimits } from './ring.ts';

const MB = 1024 * 1024;
const DEFAULT_LIMITS: RingLimits = { count: 2000, bytes: 16 * MB };
const MAX_CURSORS = 1000;

interface Track {
  ring: Ring<Entry>;
  added: number;
  evicted: number;
  lastEvictedSeq: number;
}

/** Everything that happened, under one sequence number. Emits `entry` for each new or changed entry. */
export class Timeline extends EventEmitter<{ entry: [Entry] }> {
  readonly #tracks = new Map<EventKind, Track>();
  readonly #cursors = new LRUCache<string, number>({ max: MAX_CURSORS });
  readonly #limits: Partial<Record<string, RingLimits>>;
  #seq = 0;

  constructor(
    config: Config,
    private readonly vault: Vault,
  ) {
    super();
    this.setMaxListeners(0);
    this.#limits = {
      log: { count: config.logBuffer, bytes: 32 * MB },
      request: { count: config.netBuffer, bytes: 64 * MB },
    };
  }

  /** The sequence number of the newest entry. */
  get seq(): number {
    return this.#seq;
  }

  add<Kind extends EventKind>(kind: Kind, event: Events[Kind] & RunStamp & { time?: number }): Entry<Kind> {
    const id = `${ID_LETTERS[kind]}${++this.#track(kind).added}`;
    const entry = { ...this.vault.redactData(event), time: event.time ?? Date.now(), kind, id, seq: ++this.#seq };
    return this.#store(entry as unknown as Entry<Kind>);
  }

  /** Entries are immutable: this stores and returns a changed copy, or undefined once the entry has been evicted. */
  update<Kind extends EventKind>(
    kind: Kind,
    id: string,
    patch: Partial<Events[Kind] & RunStamp>,
  ): Entry<Kind> | undefined {
    const entry = this.get(kind, id);
    return entry && this.#store({ ...entry, ...this.vault.redactData(patch) });
  }

  get<Kind extends EventKind>(kind: Kind, id: string): Entry<Kind> | undefined {
    return this.#track(kind).ring.get(id) as Entry<Kind> | undefined;
  }

  /** Oldest first. */
  list<Kind extends EventKind>(kind: Kind, { after = 0, app }: { after?: number; app?: string } = {}): Entry<Kind>[] {
    return this.#track(kind)
      .ring.items(({ seq }) => seq > after)
      .filter((entry) => app === undefined || entry.app === app) as unknown as Entry<Kind>[];
  }

  all(): Entry[] {
    return [...this.#tracks.values()].flatMap(({ ring }) => ring.items()).sort((a, b) => a.seq - b.seq);
  }

  /** How many entries of a kind the caps have dropped, if any of them came after `after`. */
  evicted(kind: EventKind, after = 0): number {
    const { evicted, lastEvictedSeq } = this.#track(kind);
    return lastEvictedSeq > after ? evicted : 0;
  }

  /** Where a caller's view of `stream` begins. Clearing moves this and destroys nothing. */
  cursor(caller: Caller, stream: string, app?: string): number {
    const at = (scope = '') => this.#cursors.get(`${caller.id} ${stream} ${scope}`) ?? 0;
    return Math.max(at(), at(app));
  }

  moveCursor(caller: Caller, stream: string, app = '', seq = this.#seq): void {
    this.#cursors.set(`${caller.id} ${stream} ${app}`, seq);
  }

  /** The entries that a caller has not cleared. */
  visibleTo<Kind extends EventKind>(caller: Caller, kind: Kind, app?: string): Entry<Kind>[] {
    const cursors = new Map<string | undefined, number>();
    return this.list(kind, { app }).filter((entry) => {
      if (!cursors.has(entry.app)) cursors.set(entry.app, this.cursor(caller, kind, entry.app));
      return entry.seq > (cursors.get(entry.app) ?? 0);
    });
  }

  #store<Kind extends EventKind>(entry: Entry<Kind>): Entry<Kind> {
    const stored = entry as Entry;
    this.#track(stored.kind).ring.put(stored, JSON.stringify(entry).length);
    this.emit('entry', stored);
    return entry;
  }

  #track(kind: EventKind): Track {
    const known = this.#tracks.get(kind);
    if (known) return known;
    const ring = new Ring<Entry>(this.#limits[kind] ?? DEFAULT_LIMITS, ({ seq }) => {
      track.evicted++;
      track.lastEvictedSeq = seq;
    });
    const track: Track = { ring, added: 0, evicted: 0, lastEvictedSeq: 0 };
    this.#tracks.set(kind, track);
    return track;
  }
}
