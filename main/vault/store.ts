import type { SecretSource, SecretSummary } from '../../shared/network/secret.ts';
import { ToolError } from '../base/errors.ts';
import { nearest } from '../base/text.ts';
import type { Finding } from './find.ts';
import { formsOf } from './forms.ts';
import { handleIn } from './markers.ts';
import { Matcher, type Span } from './matcher.ts';
import { handleStem } from './names.ts';

interface Secret extends SecretSummary {
  value: string;
  everywhere: boolean;
  /** Masked, but never listed or used: the engine's own tokens, and what the developer has told us to forget. */
  sealed?: 'own' | 'forgotten';
}

/** Where a value was seen. An `origin` is given only for traffic, and lets the secret be sent there again. */
export interface Whereabouts {
  place?: string;
  origin?: string;
}

const MAX_FOUND = 2000;
const MAX_PLACES = 8;
const MIN_UNFINISHED_CHARS = 4;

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
  /** Least recently seen first. */
  readonly #byValue = new Map<string, Secret>();
  readonly #byHandle = new Map<string, Secret>();
  readonly #counts = new Map<string, number>();
  #matcher = new Matcher();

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
    let longest = 0;
    for (const { value, everywhere } of this.#byValue.values()) {
      if (!everywhere) continue;
      const head = value.slice(0, MIN_UNFINISHED_CHARS);
      let at = text.indexOf(head, text.length - value.length + 1);
      while (at >= 0 && !value.startsWith(text.slice(at))) at = text.indexOf(head, at + 1);
      if (at >= 0) longest = Math.max(longest, text.length - at);
    }
    return longest;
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
    if (earlier && earlier.source !== 'developer' && earlier.source !== 'environment')
      this.#byHandle.delete(earlier.handle);
    const secret = this.#create(handle, value, source, true);
    secret.origins = earlier?.origins ?? [];
    if (earlier) this.#rebuild();
    return secret;
  }

  learn(
    { name, value, everywhere }: Pick<Finding, 'name' | 'value' | 'everywhere'>,
    sighting: Whereabouts,
    source: SecretSource,
  ): Secret {
    if (!this.#byValue.has(value)) this.#makeRoom();
    const secret =
      this.#byValue.get(value) ?? this.#create(this.#newHandle(handleStem(name)), value, source, everywhere);
    if (source === 'typed' && secret.source === 'found' && secret.handle.startsWith('password')) secret.source = source;
    if (everywhere) this.maskEverywhere(secret);
    this.see(secret, sighting);
    return secret;
  }

  see(secret: Secret, { origin, place }: Whereabouts): void {
    if (secret.sealed === 'own' || (!origin && !place)) return;
    if (secret.sealed && this.#byHandle.get(secret.handle) === secret) secret.sealed = undefined;
    if (origin && !secret.origins.includes(origin)) secret.origins.push(origin);
    if (place && !secret.places.includes(place) && secret.places.length < MAX_PLACES) secret.places.push(place);
    secret.lastSeen = Date.now();
    this.#byValue.delete(secret.value);
    this.#byValue.set(secret.value, secret);
    this.onChange();
  }

  maskEverywhere(secret: Secret): void {
    if (!secret.everywhere) this.#index(Object.assign(secret, { everywhere: true }));
  }

  #create(handle: string, value: string, source: SecretSource, everywhere: boolean): Secret {
    const now = Date.now();
    const secret: Secret = {
      handle,
      value,
      source,
      everywhere,
      origins: [],
      places: [],
      firstSeen: now,
      lastSeen: now,
      expiresAt: expiryOf(value),
    };
    this.#byValue.set(value, secret);
    this.#byHandle.set(handle, secret);
    this.#index(secret);
    this.onChange();
    return secret;
  }

  #newHandle(stem: string): string {
    const count = (this.#counts.get(stem) ?? 0) + 1;
    this.#counts.set(stem, count);
    return this.#byHandle.has(`${stem}-${count}`) ? this.#newHandle(stem) : `${stem}-${count}`;
  }

  #index({ value, handle, everywhere }: Secret): void {
    if (everywhere) for (const form of formsOf(value)) this.#matcher.add(form, handle);
  }

  #rebuild(): void {
    this.#matcher = new Matcher();
    for (const secret of this.#byValue.values()) this.#index(secret);
  }

  /** Drops the older half of what we found ourselves at once, because the matcher must then be built again. */
  #makeRoom(): void {
    if (this.#byValue.size < MAX_FOUND) return;
    const found = [...this.#byValue.values()].filter(({ source }) => source === 'found');
    if (found.length < MAX_FOUND) return;
    // A flood of look-alikes in logs must not push out the credentials that an app really sends.
    for (const { value, handle } of found
      .sort((a, b) => Math.sign(a.origins.length) - Math.sign(b.origins.length))
      .slice(0, MAX_FOUND / 2)) {
      this.#byValue.delete(value);
      this.#byHandle.delete(handle);
    }
    this.#rebuild();
  }
}
