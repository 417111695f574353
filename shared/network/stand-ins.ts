import { personalKind, personalValuesIn, type PersonalKind } from './personal-data.ts';
import { hasMarker } from './secret.ts';

const NAMES = ['Alex', 'Doe', 'Sam', 'Roe', 'Robin', 'Poe', 'Kim', 'Moe'];
/** Bounded, so that a long word costs no more than its length. */
const EMAIL = /(?<![\w.+%-])[\w.+-]{1,64}(@|%40)(?:[a-z\d-]{1,63}\.){1,5}[a-z]{2,24}\b/gi;
/** Addresses that belong to nobody, and files such as `icon@2x.png`. */
const NO_PERSON = /(@|%40|\.)example\.(com|org|net)$|\.(example|test|invalid|localhost|png|jpe?g|webp|gif|svg|js)$/i;
const JSON_PAIR = /"((?:[^"\\]|\\.)*)"(?:(\s*:\s*)("(?:[^"\\]|\\.)*"|-?\d[\d.eE+-]*))?/g;
const FORM_PAIR = /(?<=^|[?&])([\w.-]{1,64})=([^&#\s"]+)/g;
const XML_PAIR = /(?<=<([\w-]{1,64})>)[^<]{1,200}(?=<\/)/g;
/** A label or a message sits under the same name as the value that it is about. */
const WORDING = /\b(name|address|required|invalid|enter|must|blank)\b/i;
const MIN_DIGITS: Partial<Record<PersonalKind, number>> = { phone: 7, digits: 3, date: 4, coordinate: 1 };
/** Each one lengthens the search of every text. */
const MAX_SOUGHT = 500;
const MIN_SOUGHT_CHARS = 6;

const escapeRegExp = (text: string) => text.replace(/[\\^$.*+?()[\]{}|]/g, '\\$&');

function parseJson(text: string): unknown {
  try {
    return JSON.parse(text);
  } catch {
    // It is not JSON, or was cut. Its telling names are still found.
    return undefined;
  }
}

/**
 * Replaces personal data with made-up values of the same shape, and leaves every other byte. A value gets the same
 * stand-in everywhere, so that what an app reads in one response still fits the next request.
 */
export class StandIns {
  readonly #made = new Map<string, string>();
  readonly #words = new Map<string, string>();
  /** The kinds of values under names that only their place made personal, by name and value. */
  readonly #placed = new Map<string, PersonalKind>();
  readonly #sought?: RegExp;

  /** `texts` are all the bodies and URLs, since a value may be named in one and only mentioned in another. */
  constructor(texts: string[]) {
    for (const text of texts) {
      for (const { key, value, kind } of personalValuesIn(parseJson(text))) {
        this.#placed.set(`${key} ${value}`, kind);
        this.#standIn(value, kind);
      }
      this.replace(text);
    }
    // A short number or a lone word elsewhere may be something else.
    const distinct = [...this.#made.keys()].filter(
      (value) => value.length >= MIN_SOUGHT_CHARS && !/^(\p{L}+|-?[\d.]{1,9})$|@/u.test(value),
    );
    const choices = distinct
      .slice(0, MAX_SOUGHT)
      .sort((a, b) => b.length - a.length)
      .map(escapeRegExp);
    if (choices.length) this.#sought = new RegExp(`(?<![\\p{L}\\d])(?:${choices.join('|')})(?![\\p{L}\\d])`, 'gu');
  }

  /** Each personal value that was found and each word of a name, longest first, with its stand-in. */
  get pairs(): [value: string, standIn: string][] {
    return [...this.#made, ...this.#words].sort(([a], [b]) => b.length - a.length);
  }

  replace(text: string): string {
    const named = /^\s*[[{]/.test(text)
      ? text.replace(JSON_PAIR, (whole, key: string, colon?: string, value?: string) =>
          colon && value ? `"${key}"${colon}${this.#inJson(key, value)}` : whole,
        )
      : text
          .replace(FORM_PAIR, (whole, key: string) => {
            const standIn = this.#under(key, new URLSearchParams(whole).get(key) ?? '');
            return standIn === undefined ? whole : `${key}=${encodeURIComponent(standIn)}`;
          })
          .replace(XML_PAIR, (value, key: string) => this.#under(key, value) ?? value);
    const mentioned = this.#sought ? named.replace(this.#sought, (value) => this.#made.get(value) ?? value) : named;
    return mentioned.replace(EMAIL, (address, at: string) =>
      NO_PERSON.test(address)
        ? address
        : (this.#standIn(address.replace(at, '@'), 'email') ?? address).replace('@', at),
    );
  }

  #inJson(key: string, source: string): string {
    const value = parseJson(source);
    const standIn = this.#under(key, String(value));
    if (standIn === undefined) return source;
    return typeof value === 'string' ? JSON.stringify(standIn) : String(Number(standIn) || 0);
  }

  #under(key: string, value: string): string | undefined {
    const kind = personalKind(key) ?? this.#placed.get(`${key} ${value}`);
    return kind && this.#standIn(value, kind);
  }

  /** Undefined for a value that is not what its name suggests, such as the label in `"phone": "Phone number"`. */
  #standIn(value: string, kind: PersonalKind): string | undefined {
    const digitCount = value.replace(/\D/g, '').length;
    if (!value.trim() || hasMarker(value) || digitCount < (MIN_DIGITS[kind] ?? 0)) return undefined;
    if (kind !== 'email' && WORDING.test(value)) return undefined;
    // A user name may be an address, which is replaced as one.
    if (kind !== 'email' && value.includes('@')) return undefined;
    const standIn = this.#made.get(value) ?? this.#makeUp(value, kind, this.#made.size + 1);
    this.#made.set(value, standIn);
    return standIn;
  }

  #makeUp(value: string, kind: PersonalKind, number: number): string {
    if (kind === 'email') return `person${number}@example.com`;
    if (kind === 'street') return `${number} Example Street`;
    if (kind === 'town') return `Exampleton ${number}`;
    if (kind === 'coordinate') return `1.${number}`;
    // A time since 1970.
    if (kind === 'date' && /^-?\d{9,}$/.test(value)) return '0';
    if (kind === 'date')
      return value.replace(/\d+/g, ({ length }) => (length === 4 ? '1990' : '1'.padStart(length, '0')));
    // Word by word, so that a first and a last name still make up the full one.
    if (kind === 'name') return value.replace(/[\p{L}\p{M}\d]+/gu, (word) => this.#word(word));
    const digits = String(number).padStart(value.replace(/\D/g, '').length, '1').split('');
    return value.replace(/\d/g, () => digits.shift() ?? '1');
  }

  #word(word: string): string {
    const { size } = this.#words;
    const standIn = this.#words.get(word) ?? `${NAMES[size % NAMES.length]}${Math.floor(size / NAMES.length) || ''}`;
    this.#words.set(word, standIn);
    return standIn;
  }
}
