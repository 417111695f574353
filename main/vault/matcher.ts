/** A part of a text that a handle replaces. */
export interface Span {
  start: number;
  end: number;
  handle: string;
}

interface Needle {
  text: string;
  handle: string;
}

const GRAM = 4;
const LONG = 8;
/** Every occurrence of a long needle has one of its first STRIDE grams at a multiple of STRIDE. */
const STRIDE = LONG - GRAM + 1;
const FILTER_BITS = 20;
/** Shorter values would match all over ordinary text, so they count only as a whole quoted string. */
const MIN_WORD_CHARS = 4;

const hashAt = (text: string, at: number) =>
  Math.imul(
    text.charCodeAt(at) ^
      (text.charCodeAt(at + 1) << 8) ^
      (text.charCodeAt(at + 2) << 16) ^
      (text.charCodeAt(at + 3) << 24),
    0x9e3779b1,
  ) >>>
  (32 - FILTER_BITS);

/** Finds any of thousands of strings in one pass that looks at every fifth position. Adding one rebuilds nothing. */
export class Matcher {
  #filter?: Uint8Array;
  readonly #long = new Map<number, { needle: Needle; offset: number }[]>();
  readonly #short = new Map<string, string>();
  #shortPattern?: RegExp;

  add(text: string, handle: string): void {
    if (text.length < LONG) {
      this.#short.set(text, handle);
      this.#shortPattern = undefined;
      return;
    }
    const needle = { text, handle };
    this.#filter ??= new Uint8Array(1 << FILTER_BITS);
    for (let offset = 0; offset < STRIDE; offset++) {
      const hash = hashAt(text, offset);
      this.#filter[hash] = 1;
      if (!this.#long.get(hash)?.push({ needle, offset })) this.#long.set(hash, [{ needle, offset }]);
    }
  }

  /** In no order, and they may overlap. */
  find(text: string): Span[] {
    const spans = this.#findLong(text);
    if (!this.#short.size) return spans;
    this.#shortPattern ??= this.#compileShort();
    for (const { 0: found, index } of text.matchAll(this.#shortPattern))
      spans.push({ start: index, end: index + found.length, handle: this.#short.get(found) ?? '' });
    return spans;
  }

  #findLong(text: string): Span[] {
    const spans: Span[] = [];
    const filter = this.#filter;
    let cutAt = -1;
    for (let at = 0; filter && at + GRAM <= text.length; at += STRIDE) {
      const hash = hashAt(text, at);
      if (!filter[hash]) continue;
      if (cutAt < at) cutAt = (text.indexOf('…', at) + 1 || Infinity) - 1;
      for (const { needle, offset } of this.#long.get(hash) ?? []) {
        const start = at - offset;
        if (start < 0) continue;
        // A preview made inside the app may have cut a secret short before we saw it.
        const isCut =
          cutAt - start >= LONG &&
          cutAt - start < needle.text.length &&
          needle.text.startsWith(text.slice(start, cutAt));
        if (text.startsWith(needle.text, start))
          spans.push({ start, end: start + needle.text.length, handle: needle.handle });
        else if (isCut) spans.push({ start, end: cutAt, handle: needle.handle });
      }
    }
    return spans;
  }

  #compileShort(): RegExp {
    const choices = [...this.#short.keys()]
      .sort((a, b) => b.length - a.length)
      .map((text) => {
        const literal = text.replace(/[\\^$.*+?()[\]{}|]/g, '\\$&');
        return text.length < MIN_WORD_CHARS
          ? `${literal}(?<="${literal})(?=\\\\?")`
          : `${literal}(?<!(?<!%[\\dA-F]|\\\\)[A-Za-z\\d]${literal})(?![A-Za-z\\d])`;
      });
    return new RegExp(choices.join('|'), 'g');
  }
}
