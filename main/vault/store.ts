import type { SecretSource, SecretSummary } from '../../shared/network/secret.ts';
import { ToolError } from '../base/errors.ts';
import { nearest } from '../base/text.ts';
import { encodedForms, escapedForms } from './forms.ts';
import type { Finding, Setting } from './judge.ts';
import { handleIn } from './markers.ts';
import { Matcher, type Needle, type Span } from './matcher.ts';
import { handleStem } from './names.ts';
import { reachOf, type Reach } from './values.ts';

/**
 * What we found and the app never sent may be forgotten. Each kind of find has a pool of its own, so that a list of
 * signed URLs or a flood of logs pushes out nothing else.
 */
export type Pool = Exclude<Setting, 'request'> | 'list';

interface Secret extends SecretSummary {
  value: string;
  reach: Reach;
  needles: Needle[];
  /** Absent for one that is kept for good. */
  pool?: Pool;
  /** Masked, but never listed or used: the engine's own tokens, and what the developer has told us to forget. */
  sealed?: 'own' | 'forgotten';
}

/** Where a value was seen. An `origin` is given only for traffic, and lets the secret be sent there again. */
export interface Whereabouts {
  place?: string;
  origin?: string;
}

const MAX_POOLED = 2000;
/** An app that signs each request has no end of secrets. Past this many, new ones are not looked for in base64 and hex. */
const MAX_ENCODED = 10_000;
const MAX_PLACES = 8;
const REACHES: Reach[] = ['named', 'word', 'anywhere'];

function expiryOf(value: string): number | undefined {
  const payload = /^eyJ[\w-]+\.([\w-]+)\./.exec(value)?.[1] ?? '';
  const seconds = /"exp"\s*:\s*(\d{1,11})\b/.exec(Buffer.from(payload, 'base64url').toString())?.[1];
  return seconds === undefined ? undefined : Number(seconds) * 1000;
}

const summarise = ({ handle, source, origins, places, firstSeen, lastSeen, expiresAt }: Secret): SecretSummary => ({
  handle,
  source,
  origins: [...origins],
  places: [...places],
  firstSeen,
  lastSeen,
  expiresAt,
});

/** The secrets that are known, by handle and by value, and the search for them in a text. */
export class SecretStore {
  readonly #byValue = new Map<string, Secret>();
  readonly #byHandle = new Map<string, Secret>();
  /** Least recently seen first. */
  readonly #pools: Record<Pool, Set<Secret>> = { response: new Set(), text: new Set(), list: new Set() };
  readonly #counts = new Map<string, number>();
  readonly #matcher = new Matcher();

  constructor(private readonly onChange: () => void) {}

  withValue(value: string): Secret | undefined {
    return this.#byValue.get(value);
  }

  withHandle(handle: string): Secret | undefined {
    return this.#byHandle.get(handle);
  }

  find(text: string): Span[] {
    return this.#matcher.find(text);
  }

  /** Most recently seen first. */
  list(): SecretSummary[] {
    return [...this.#byHandle.values()]
      .filter(({ sealed }) => !sealed)
      .reverse()
      .sort((a, b) => b.lastSeen - a.lastSeen)
      .map(summarise);
  }

  /** How many characters at the end of a text may be the start of a secret that is still being printed. */
  unfinishedIn(text: string): number {
    return text.length - (this.#matcher.findUnfinished(text, 0, text.length)?.start ?? text.length);
  }

  usable(given: string): Secret {
    const handle = handleIn(given.trim());
    const fold = (name: string) => name.toLowerCase().replaceAll('_', '-');
    const secret =
      this.#byHandle.get(handle) ?? [...this.#byHandle.values()].find((known) => fold(known.handle) === fold(handle));
    if (secret && !secret.sealed) return secret;
    const near = nearest(
      handle,
      this.list().map((known) => known.handle),
    );
    throw new ToolError(
      'unknown_secret',
      `There is no secret named ${handle}.${near.length ? ` Nearest: ${near.join(', ')}.` : ''}`,
      {
        hint: 'list_secrets names them. The developer adds one in the Vault panel, or as APPGLASS_SECRET_<NAME>.',
      },
    );
  }

  /** Stores a value under a handle that somebody chose. */
  name(handle: string, value: string, source: SecretSource): Secret {
    const earlier = this.#byValue.get(value);
    const replaced = this.#byHandle.get(handle);
    if (replaced) replaced.sealed = 'forgotten';
    // Two names may share a value; a handle that we made up gives way.
    if (earlier?.source === 'developer' || earlier?.source === 'environment') this.#unindex(earlier);
    else if (earlier) this.#remove(earlier);
    const secret = this.#create(handle, value, source);
    secret.origins = earlier?.origins ?? [];
    this.widen(secret, earlier?.reach === 'anywhere' ? 'anywhere' : reachOf(value));
    return secret;
  }

  /** With no pool, the secret is kept for good. */
  learn(
    { name, value, reach }: Pick<Finding, 'name' | 'value' | 'reach'>,
    sighting: Whereabouts,
    source: SecretSource,
    pool?: Pool,
  ): Secret {
    const secret = this.#byValue.get(value) ?? this.#create(this.#newHandle(handleStem(name)), value, source, pool);
    // Whoever typed a value knows it, and may have it typed again.
    if (source === 'typed' && secret.source === 'found') secret.source = source;
    this.#keep(secret, pool);
    this.widen(secret, reach);
    this.see(secret, sighting);
    return secret;
  }

  see(secret: Secret, { origin, place }: Whereabouts): void {
    if (secret.sealed === 'own' || (!origin && !place)) return;
    if (secret.sealed && this.#byHandle.get(secret.handle) === secret) secret.sealed = undefined;
    if (origin && !secret.origins.includes(origin)) secret.origins.push(origin);
    if (place && !secret.places.includes(place) && secret.places.length < MAX_PLACES) secret.places.push(place);
    secret.lastSeen = Date.now();
    this.onChange();
  }

  /** Masks a secret in more places, and never in fewer. */
  widen(secret: Secret, reach: Reach): void {
    if (REACHES.indexOf(reach) <= REACHES.indexOf(secret.reach)) return;
    secret.reach = reach;
    this.#index(secret);
  }

  /** Notes that a secret was seen again: last in its pool, or out of any. */
  #keep(secret: Secret, pool?: Pool): void {
    const was = secret.pool;
    if (!was) return;
    this.#pools[was].delete(secret);
    secret.pool = pool && (was === 'list' || pool === 'response' ? pool : was);
    if (was === 'list' && secret.pool !== was) this.#index(secret);
    if (!secret.pool) return;
    const members = this.#pools[secret.pool].add(secret);
    const [oldest] = members.size > MAX_POOLED ? members : [];
    if (oldest) this.#remove(oldest);
  }

  #create(handle: string, value: string, source: SecretSource, pool?: Pool): Secret {
    const now = Date.now();
    const secret: Secret = {
      handle,
      value,
      source,
      pool,
      reach: 'named',
      needles: [],
      origins: [],
      places: [],
      firstSeen: now,
      lastSeen: now,
      expiresAt: expiryOf(value),
    };
    this.#byValue.set(value, secret);
    this.#byHandle.set(handle, secret);
    this.onChange();
    return secret;
  }

  #remove(secret: Secret): void {
    this.#unindex(secret);
    this.#byValue.delete(secret.value);
    this.#byHandle.delete(secret.handle);
    if (secret.pool) this.#pools[secret.pool].delete(secret);
  }

  #newHandle(stem: string): string {
    const count = (this.#counts.get(stem) ?? 0) + 1;
    this.#counts.set(stem, count);
    return this.#byHandle.has(`${stem}-${count}`) ? this.#newHandle(stem) : `${stem}-${count}`;
  }

  #index(secret: Secret): void {
    const { value, handle, reach, pool, source } = secret;
    this.#unindex(secret);
    if (reach === 'named') return;
    const isEncodedToo = pool !== 'list' && (source !== 'found' || this.#byValue.size <= MAX_ENCODED);
    secret.needles = [
      ...escapedForms(value).map((text) => ({ text, handle, isWord: reach === 'word' })),
      ...(isEncodedToo ? encodedForms(value) : []).map((text) => ({ text, handle, isWord: false })),
    ];
    for (const needle of secret.needles) this.#matcher.add(needle);
  }

  #unindex(secret: Secret): void {
    for (const needle of secret.needles.splice(0)) this.#matcher.remove(needle);
  }
}
