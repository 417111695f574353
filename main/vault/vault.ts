import { EventEmitter } from 'node:events';
import { markerOf, type SecretSummary } from '../../shared/network/secret.ts';
import { ToolError } from '../base/errors.ts';
import { redactData } from './data.ts';
import { findCredentials } from './find/index.ts';
import { judgeWhole, type Finding, type Search, type Setting } from './judge.ts';
import { handlesIn, mask } from './markers.ts';
import type { Span } from './matcher.ts';
import { SecretStore, type Whereabouts } from './store.ts';
import { TypedWords } from './typed-words.ts';
import { MAX_SECRET_CHARS, reachOf } from './values.ts';

/** Where a text was seen. A `*` in its place stands for the name of each credential. */
export interface Sighting extends Whereabouts {
  setting: Setting;
}

const MIN_SCANNED_CHARS = 3;
/** A text with more credentials than this is a list of things, such as signed URLs. */
const MAX_OWN_FINDINGS = 20;
const HANDLE = /^[a-z][a-z-]*-\d{1,5}$/;
const ENVIRONMENT_PREFIX = 'APPGLASS_SECRET_';

/** Knows the credentials of this session, in memory only, and replaces each with its handle wherever text enters or leaves the engine. */
export class Vault extends EventEmitter<{ changed: []; typed: [value: string, handle: string] }> {
  readonly #store = new SecretStore(() => this.emit('changed'));

  constructor(readonly enabled: boolean) {
    super();
    this.setMaxListeners(0);
  }

  /** Masks `value` from now on. A handle that starts with `appglass-` is never listed or usable. */
  protect(handle: string, value: string): void {
    this.#store.name(handle, value, 'developer').sealed = handle.startsWith('appglass-') ? 'own' : undefined;
  }

  /** Takes in what is typed into a password field or prompt, and returns what to show or record in its place. */
  learnPassword(value: string, place = 'password field'): string {
    if (!value) return value;
    const { handle } = this.#store.learn({ name: 'password', value, reach: reachOf(value) }, { place }, 'typed');
    if (!this.enabled) return value;
    this.emit('typed', value, handle);
    return markerOf(handle);
  }

  /** Takes in what is typed into a plain field. If that is a credential, such as a card number, a flow can type it again. */
  learnTyped(text: string): void {
    const whole = findCredentials(text, this.#search('text')).find(({ value }) => value === text);
    if (whole) this.#store.learn(whole, { place: 'text field' }, 'typed');
  }

  /** Collects the passwords that are typed from now until it is disposed. */
  watchTyping(): TypedWords {
    return new TypedWords(this);
  }

  /**
   * Takes in a value read out of an app, and returns its handle. It is bound to `origin` only if it has no origin yet,
   * and holds no other secret that must stay away from there.
   */
  capture(value: string, origin: string | undefined, name = 'captured'): string {
    const known = this.#store.withValue(value);
    if (known?.sealed) return known.handle;
    const isUnbound = (secret?: SecretSummary) =>
      !secret || ((secret.source === 'found' || secret.source === 'captured') && !secret.origins.length);
    const isFree =
      isUnbound(known) &&
      this.#store
        .find(value)
        .map(({ handle }) => this.#store.withHandle(handle))
        .every((held) => isUnbound(held) || held?.origins.includes(origin ?? ''));
    const secret = this.#store.learn(
      { name, value, reach: reachOf(value) },
      { place: 'app state', origin: isFree ? origin : undefined },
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
    if (!value || value.length > MAX_SECRET_CHARS || this.#store.withValue(value)?.sealed === 'own')
      throw new ToolError('bad_secret', `The value of ${name} cannot be stored.`, {
        hint: `Give from 1 to ${MAX_SECRET_CHARS} characters.`,
      });
    this.#store.see(this.#store.name(name, value, 'developer'), { origin });
  }

  addFromEnvironment(env: NodeJS.ProcessEnv): void {
    for (const [variable, value] of Object.entries(env))
      if (variable.startsWith(ENVIRONMENT_PREFIX) && variable !== ENVIRONMENT_PREFIX && value)
        this.#store.name(variable.slice(ENVIRONMENT_PREFIX.length), value, 'environment');
  }

  /** It stays masked, but cannot be listed or used until an app sends it again. */
  forget(handle: string): void {
    Object.assign(this.#store.usable(handle), { sealed: 'forgotten', origins: [] });
    this.emit('changed');
  }

  /** Most recently seen first. */
  list(): SecretSummary[] {
    return this.#store.list();
  }

  /** The value of a secret that may be typed into an app. A captured token may not: a screenshot would show it. */
  valueToType(handle: string): string {
    const { value, source } = this.#store.usable(handle);
    if (source !== 'found' && source !== 'captured') return value;
    throw new ToolError(
      'secret_not_typable',
      `${handle} was taken from the app, and only named secrets and passwords can be typed.`,
      { hint: 'Ask the developer to add it in the Vault panel, or as APPGLASS_SECRET_<NAME>.' },
    );
  }

  /** The value of a secret for a request to `origin`. */
  valueToSend(handle: string, origin: string): string {
    const secret = this.#store.usable(handle);
    const { value, origins } = secret;
    // The answer may echo it.
    this.#store.widen(secret, reachOf(value));
    if (origins.includes(origin)) return value;
    throw new ToolError(
      'wrong_origin',
      `${handle} ${origins.length ? `goes only to ${origins.join(', ')}` : 'has not been seen on any origin'}, so it is not sent to ${origin}.`,
      { hint: 'Use a secret that list_secrets shows for this origin.' },
    );
  }

  /** Whether every secret in a masked text may be sent to `origin`. */
  maySend(text: string, origin: string): boolean {
    const handles = [...this.#store.find(text).map(({ handle }) => handle), ...handlesIn(text)];
    return handles.every((handle) => this.#store.withHandle(handle)?.origins.includes(origin));
  }

  /** For the desktop window alone, in this process. No tool and no dashboard method may call it. */
  reveal(handle: string): string {
    return this.#store.usable(handle).value;
  }

  redact(text: string, findings: Finding[] = []): string {
    return text.length < MIN_SCANNED_CHARS && !findings.length ? text : this.admit(text, { setting: 'text' }, findings);
  }

  /** Masks what is known and learns nothing, for a window on a longer text. */
  redactKnown(text: string): string {
    return this.enabled ? mask(text, this.#store.find(text)) : text;
  }

  /** How many characters at the end of a text may be the start of a secret that is still being printed. */
  unfinishedSecret(text: string): number {
    return this.enabled ? this.#store.unfinishedIn(text) : 0;
  }

  /** Learns the values whose names say that they are credentials, as in a program's environment. */
  learnNamed(values: Record<string, string>): void {
    for (const [name, value] of Object.entries(values))
      for (const finding of judgeWhole({ name, value, syntax: 'variable' }, this.#search('request')))
        this.#store.learn(finding, { place: `variable ${name}` }, 'found');
  }

  /** Learns the credentials in a text, those in `extra` too, and masks them and all that are known. */
  admit(text: string, sighting: Sighting, extra: Finding[] = []): string {
    const { setting } = sighting;
    const findings = [...extra, ...findCredentials(text, this.#search(setting))].filter(
      (finding) => !this.#namesASecret(finding),
    );
    const pool = setting === 'request' ? undefined : findings.length > MAX_OWN_FINDINGS ? 'list' : setting;
    const found = findings.map((finding) => {
      const whereabouts = { ...sighting, place: sighting.place?.replace('*', finding.name) };
      return { ...finding, handle: this.#store.learn(finding, whereabouts, 'found', pool).handle };
    });
    const known = this.#store.find(text);
    if (setting === 'request') this.#noteSent(known, found, sighting);
    return this.enabled ? mask(text, [...found, ...known]) : text;
  }

  /** The same for the value of a field, whose name may show it to be a credential. */
  admitField(name: string, value: string, sighting: Sighting): string {
    return this.admit(value, sighting, judgeWhole({ name, value, syntax: 'field' }, this.#search(sighting.setting)));
  }

  /** A copy of JSON data with every string redacted, and fields and headers masked by their names. */
  redactData<T>(data: T): T {
    const redact = (text: string, findings?: Finding[]) => this.redact(text, findings);
    return redactData(data, { search: this.#search('text'), redact }) as T;
  }

  #search(setting: Setting): Search {
    const isKnown = (value: string) => {
      const secret = this.#store.withValue(value);
      return secret !== undefined && !secret.pool;
    };
    return { setting, isKnown };
  }

  /** A tool's argument `secret: "password-1"` names a secret, and is none. */
  #namesASecret({ name, value }: Finding): boolean {
    return name === 'secret' && (HANDLE.test(value) || this.#store.withHandle(value) !== undefined);
  }

  /** A known secret that a request carries under no telling name was sent all the same. */
  #noteSent(known: Span[], found: Span[], sighting: Sighting): void {
    const noted = new Set(found.map(({ handle }) => handle));
    const whereabouts = { ...sighting, place: sighting.place?.replace(' *', '') };
    for (const { handle } of known) {
      const secret = noted.has(handle) ? undefined : this.#store.withHandle(handle);
      if (secret) this.#store.learn({ ...secret, name: handle }, whereabouts, 'found');
      noted.add(handle);
    }
  }
}
