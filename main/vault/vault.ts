import { EventEmitter } from 'node:events';
import { markerOf, type SecretSource, type SecretSummary } from '../../shared/network/secret.ts';
import { ToolError } from '../base/errors.ts';
import { nearest } from '../base/text.ts';
import { findCredentials, judge, MAX_SECRET_CHARS, type Finding, type Setting } from './find.ts';
import { formsOf } from './forms.ts';
import { findInHeader } from './headers.ts';
import { Matcher, type Span } from './matcher.ts';
import { handleStem, sensitivityOf } from './names.ts';

interface Secret extends SecretSummary {
  value: string;
  everywhere: boolean;
  /** Masked, but never listed or used: the engine's own tokens, and what the developer has told us to forget. */
  sealed?: 'own' | 'forgotten';
}

/** Where a text was seen. An `origin` is given only for traffic, and lets the secrets in it be sent there again. */
export interface Sighting {
  setting: Setting;
  place?: string;
  origin?: string;
}

const MAX_FOUND = 2000;
const MAX_PLACES = 8;
const MIN_SCANNED_CHARS = 3;
const MIN_UNFINISHED_CHARS = 4;
const ENVIRONMENT_PREFIX = 'APPGLASS_SECRET_';
const MARKER = /\[secret:[\w.-]+\]/g;
const SUSPECT_FIELD = /token|secret|pass|pwd|key|jwt|auth|credential/i;
const IN_TEXT: Sighting = { setting: 'text' };

const handleIn = (marker: string) => marker.replace(/^\[secret:(.*)\]$/, '$1');

function expiryOf(value: string): number | undefined {
  const payload = /^eyJ[\w-]+\.([\w-]+)\./.exec(value)?.[1] ?? '';
  const seconds = /"exp"\s*:\s*(\d{1,11})\b/.exec(Buffer.from(payload, 'base64url').toString())?.[1];
  return seconds === undefined ? undefined : Number(seconds) * 1000;
}

/** Knows the credentials of this session, in memory only, and replaces each with its handle wherever text enters or leaves the engine. */
export class Vault extends EventEmitter<{ changed: [] }> {
  /** Least recently seen first. */
  readonly #byValue = new Map<string, Secret>();
  readonly #byHandle = new Map<string, Secret>();
  readonly #counts = new Map<string, number>();
  #matcher = new Matcher();

  constructor(readonly enabled: boolean) {
    super();
    this.setMaxListeners(0);
  }

  /** Masks `value` from now on. A handle that starts with `appglass-` is never listed or usable. */
  protect(handle: string, value: string): void {
    this.#name(handle, value, 'developer').sealed = handle.startsWith('appglass-') ? 'own' : undefined;
  }

  /** Takes in what is about to be typed into a password field, and returns its handle. */
  learnPassword(value: string): string | undefined {
    return value
      ? this.#learn(
          { name: 'password', value, everywhere: true },
          { setting: 'request', place: 'password field' },
          'typed',
        ).handle
      : undefined;
  }

  /** Takes in a value read out of an app, and returns its handle. One that traffic has already tied to an origin gains no other. */
  capture(value: string, origin: string, name = 'captured'): string {
    const known = this.#byValue.get(value);
    if (known?.sealed) return known.handle;
    const isFree = !known || (known.source === 'found' && !known.origins.length);
    const secret = this.#learn(
      { name, value, everywhere: true },
      { setting: 'request', place: 'app state', origin: isFree ? origin : undefined },
      'captured',
    );
    return secret.handle;
  }

  /** A secret under a name of the developer's choosing. It replaces one of the same name. */
  add(name: string, value: string, origin?: string): void {
    if (!/^[A-Za-z][\w.-]{0,63}$/.test(name) || /^appglass-/i.test(name))
      throw new ToolError('bad_secret', 'That name cannot be used for a secret.', {
        hint: 'Use letters, digits, dots, hyphens and underscores, starting with a letter and not with appglass-.',
      });
    if (!value || value.length > MAX_SECRET_CHARS || this.#byValue.get(value)?.sealed === 'own')
      throw new ToolError('bad_secret', `The value of ${name} cannot be stored.`, {
        hint: `Give from 1 to ${MAX_SECRET_CHARS} characters.`,
      });
    this.#see(this.#name(name, value, 'developer'), { setting: 'text', origin });
  }

  addFromEnvironment(env: NodeJS.ProcessEnv): void {
    for (const [variable, value] of Object.entries(env))
      if (variable.startsWith(ENVIRONMENT_PREFIX) && variable !== ENVIRONMENT_PREFIX && value)
        this.#name(variable.slice(ENVIRONMENT_PREFIX.length), value, 'environment');
  }

  /** It stays masked, but cannot be listed or used until an app sends it again. */
  forget(handle: string): void {
    Object.assign(this.#usable(handle), { sealed: 'forgotten', origins: [] });
    this.emit('changed');
  }

  /** Most recently seen first. */
  list(): SecretSummary[] {
    return [...this.#byHandle.values()]
      .filter(({ sealed }) => !sealed)
      .reverse()
      .sort((a, b) => b.lastSeen - a.lastSeen)
      .map(summarise);
  }

  /** The value of a secret that may be typed into an app. A captured token may not: a screenshot would show it. */
  valueToType(handle: string): string {
    const { value, source } = this.#usable(handle);
    if (source !== 'found' && source !== 'captured') return value;
    throw new ToolError(
      'secret_not_typable',
      `${handle} was taken from the app, and only named secrets and passwords can be typed.`,
      { hint: 'Ask the developer to add it in the Vault panel, or as APPGLASS_SECRET_<NAME>.' },
    );
  }

  /** The value of a secret for a request to `origin`. */
  valueToSend(handle: string, origin: string): string {
    const secret = this.#usable(handle);
    const { value, origins } = secret;
    // However ordinary it looks, the answer may echo it.
    if (!secret.everywhere) this.#index(Object.assign(secret, { everywhere: true }));
    if (origins.includes(origin)) return value;
    throw new ToolError(
      'wrong_origin',
      `${handle} ${origins.length ? `goes only to ${origins.join(', ')}` : 'has not been seen on any origin'}, so it is not sent to ${origin}.`,
      { hint: 'Use a secret that list_secrets shows for this origin.' },
    );
  }

  /** Whether every secret in a masked text may be sent to `origin`. */
  maySend(text: string, origin: string): boolean {
    const handles = [
      ...this.#matcher.find(text).map(({ handle }) => handle),
      ...Array.from(text.matchAll(MARKER), ([marker]) => handleIn(marker)),
    ];
    return handles.every((handle) => this.#byHandle.get(handle)?.origins.includes(origin));
  }

  /** For the desktop window alone, in this process. No tool and no dashboard method may call it. */
  reveal(handle: string): string {
    return this.#usable(handle).value;
  }

  redact(text: string): string {
    return text.length < MIN_SCANNED_CHARS ? text : this.admit(text, IN_TEXT);
  }

  /** Masks what is known and learns nothing, for a window on a longer text. */
  redactKnown(text: string): string {
    const known = this.enabled ? this.#matcher.find(text) : [];
    return known.length ? mask(text, known) : text;
  }

  /** How many characters at the end of a text may be the start of a secret that is still being printed. */
  unfinishedSecret(text: string): number {
    let longest = 0;
    for (const { value, everywhere } of this.enabled ? this.#byValue.values() : []) {
      if (!everywhere) continue;
      const head = value.slice(0, MIN_UNFINISHED_CHARS);
      let at = text.indexOf(head, text.length - value.length + 1);
      while (at >= 0 && !value.startsWith(text.slice(at))) at = text.indexOf(head, at + 1);
      if (at >= 0) longest = Math.max(longest, text.length - at);
    }
    return longest;
  }

  /** Learns the values whose names say that they are credentials, as in a program's environment. */
  learnNamed(values: Record<string, string>): void {
    for (const [name, value] of Object.entries(values)) {
      const verdict = judge(sensitivityOf(name), value, 'request');
      if (verdict) this.#learn({ name, value, ...verdict }, { setting: 'text', place: `variable ${name}` }, 'found');
    }
  }

  /** Learns the credentials in a text, those in `extra` too, and masks them and all that are known. */
  admit(text: string, sighting: Sighting, extra: Finding[] = []): string {
    // `secret: "password-1"` names a secret, and is none.
    const findings = findCredentials(text, sighting.setting).filter(
      ({ name, value }) => name !== 'secret' || !this.#byHandle.has(value),
    );
    const found = [...extra, ...findings].map((finding) => ({
      ...finding,
      handle: this.#learn(finding, { ...sighting, place: sighting.place?.replace('*', finding.name) }, 'found').handle,
    }));
    const known = this.#matcher.find(text);
    if (sighting.setting === 'request')
      for (const { handle } of known) {
        const secret = this.#byHandle.get(handle);
        if (secret && !found.some((finding) => finding.handle === handle))
          this.#see(secret, { ...sighting, place: sighting.place?.replace(' *', '') });
      }
    return this.enabled && (found.length || known.length) ? mask(text, [...found, ...known]) : text;
  }

  /** A copy of JSON data with every string redacted, and fields and headers masked by their names. */
  redactData<T>(data: T): T {
    if (typeof data === 'string') return this.redact(data) as T;
    if (Array.isArray(data)) return data.map((item: unknown) => this.redactData(item)) as T;
    if (typeof data !== 'object' || data === null) return data;
    return Object.fromEntries(
      Object.entries(data).map(([key, value]) => [
        key.length < 16 ? key : this.redact(key),
        this.#redactField(key, value),
      ]),
    ) as T;
  }

  #redactField(name: string, value: unknown): unknown {
    if (/^(request|response)?headers$/i.test(name)) return this.#redactHeaders(value);
    // A tool's `secret` argument holds a handle.
    const verdict =
      typeof value === 'string' &&
      name !== 'secret' &&
      SUSPECT_FIELD.test(name) &&
      judge(sensitivityOf(name), value, 'text');
    return verdict
      ? this.admit(value, IN_TEXT, [{ start: 0, end: value.length, name, value, ...verdict }])
      : this.redactData(value);
  }

  #redactHeaders(headers: unknown): unknown {
    if (typeof headers !== 'object' || headers === null || Array.isArray(headers)) return this.redactData(headers);
    return Object.fromEntries(
      Object.entries(headers).map(([name, value]) => [
        name,
        typeof value === 'string' ? this.admit(value, IN_TEXT, findInHeader(name, value)) : this.redactData(value),
      ]),
    );
  }

  #usable(given: string): Secret {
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

  #name(handle: string, value: string, source: SecretSource): Secret {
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
    this.emit('changed');
    return secret;
  }

  #learn(
    { name, value, everywhere }: Pick<Finding, 'name' | 'value' | 'everywhere'>,
    sighting: Sighting,
    source: SecretSource,
  ): Secret {
    if (!this.#byValue.has(value)) this.#makeRoom();
    const secret =
      this.#byValue.get(value) ?? this.#create(this.#newHandle(handleStem(name)), value, source, everywhere);
    if (source === 'typed' && secret.source === 'found' && secret.handle.startsWith('password')) secret.source = source;
    if (everywhere && !secret.everywhere) this.#index(Object.assign(secret, { everywhere }));
    this.#see(secret, sighting);
    return secret;
  }

  #see(secret: Secret, { origin, place }: Sighting): void {
    if (secret.sealed === 'own' || (!origin && !place)) return;
    if (secret.sealed && this.#byHandle.get(secret.handle) === secret) secret.sealed = undefined;
    if (origin && !secret.origins.includes(origin)) secret.origins.push(origin);
    if (place && !secret.places.includes(place) && secret.places.length < MAX_PLACES) secret.places.push(place);
    secret.lastSeen = Date.now();
    this.#byValue.delete(secret.value);
    this.#byValue.set(secret.value, secret);
    this.emit('changed');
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

const summarise = ({ handle, source, origins, places, firstSeen, lastSeen, expiresAt }: Secret): SecretSummary => ({
  handle,
  source,
  origins: [...origins],
  places: [...places],
  firstSeen,
  lastSeen,
  expiresAt,
});

/** Replaces the spans, joining those that overlap. Markers already there are left whole, so that masking twice changes nothing. */
function mask(text: string, spans: (Span & { isNumber?: boolean })[]): string {
  const markers = Array.from(text.matchAll(MARKER), ({ 0: marker, index }) => ({
    start: index,
    end: index + marker.length,
    handle: '',
    isNumber: false,
  }));
  let masked = '';
  let at = 0;
  for (const { start, end, handle, isNumber } of [...markers, ...spans].sort(
    (a, b) => a.start - b.start || b.end - a.end,
  )) {
    if (start >= at)
      masked += handle
        ? text.slice(at, start) + (isNumber ? `"${markerOf(handle)}"` : markerOf(handle))
        : text.slice(at, end);
    at = Math.max(at, end);
  }
  return masked + text.slice(at);
}
