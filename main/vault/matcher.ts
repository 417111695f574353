import { isCommonWord, MAX_SECRET_CHARS } from './values.ts';

/** A part of a text that a handle replaces. */
export interface Span {
  start: number;
  end: number;
  handle: string;
}

export interface Needle {
  text: string;
  handle: string;
  /** It counts only where it stands alone, and not inside a longer word, a name or a path. */
  isWord: boolean;
}

const GRAM = 4;
/** A needle is looked for by one window of this length. Wherever that lies, one of its grams is at a multiple of STRIDE. */
const WINDOW = 8;
const STRIDE = WINDOW - GRAM + 1;
const FILTER_BITS = 20;
const MAX_RESCANNED_CHARS = 256;
const WINDOWS_TRIED = 8;

const JOINED_BEFORE = /(?:(?<!%[\dA-F]?|\\)[\p{L}\p{N}]|[_#/]|[\p{L}\p{N}][.-])$/u;
const JOINED_AFTER = /^(?:[\p{L}\p{N}_/]|[.-][\p{L}\p{N}])/u;

export const standsAlone = (text: string, start: number, end: number): boolean =>
  !JOINED_BEFORE.test(text.slice(Math.max(0, start - 3), start)) && !JOINED_AFTER.test(text.slice(end, end + 2));

const hashAt = (text: string, at: number) =>
  Math.imul(
    text.charCodeAt(at) ^
      (text.charCodeAt(at + 1) << 8) ^
      (text.charCodeAt(at + 2) << 16) ^
      (text.charCodeAt(at + 3) << 24),
    0x9e3779b1,
  ) >>>
  (32 - FILTER_BITS);

const windowAt = (text: string, at: number) => (hashAt(text, at) << 10) ^ hashAt(text, at + GRAM);

/** The first place in a sorted list whose text is not before `text`. */
function placeOf(sorted: Needle[], text: string): number {
  let [low, high] = [0, sorted.length];
  while (low < high) {
    const middle = (low + high) >>> 1;
    if ((sorted[middle]?.text ?? '') < text) low = middle + 1;
    else high = middle;
  }
  return low;
}

/** Finds any of thousands of strings in one pass that looks at every fifth position. Adding or removing one rebuilds nothing. */
export class Matcher {
  /** For each gram's hash, a bit for each offset at which some window has it. Bits outlive their needles for a while. */
  #filter?: Uint8Array;
  #removedCount = 0;
  /** The long needles by their window's hash, each with where its window begins. */
  readonly #byWindow = new Map<number, Map<Needle, number>>();
  readonly #windowOf = new Map<Needle, number>();
  /** The long needles by their first gram, sorted, to find one of which a text holds only the start. */
  readonly #heads = new Map<number, Needle[]>();
  readonly #short = new Set<Needle>();

  add(needle: Needle): void {
    const { text } = needle;
    if (text.length < WINDOW) return void this.#short.add(needle);
    const window = this.#rarestWindow(text);
    const key = windowAt(text, window);
    this.#windowOf.set(needle, window);
    this.#byWindow.set(key, (this.#byWindow.get(key) ?? new Map<Needle, number>()).set(needle, window));
    this.#mark(text, window);
    if (needle.isWord) return;
    const alike = this.#heads.get(hashAt(text, 0)) ?? [];
    alike.splice(placeOf(alike, text), 0, needle);
    this.#heads.set(hashAt(text, 0), alike);
  }

  remove(needle: Needle): void {
    const { text } = needle;
    const window = this.#windowOf.get(needle);
    if (window === undefined) return void this.#short.delete(needle);
    this.#windowOf.delete(needle);
    const sharers = this.#byWindow.get(windowAt(text, window));
    if (sharers?.delete(needle) && !sharers.size) this.#byWindow.delete(windowAt(text, window));
    if (++this.#removedCount > this.#windowOf.size) this.#refreshFilter();
    const alike = this.#heads.get(hashAt(text, 0));
    if (!alike || needle.isWord) return;
    alike.splice(alike.indexOf(needle, placeOf(alike, text)), 1);
    if (!alike.length) this.#heads.delete(hashAt(text, 0));
  }

  /** In no order, and they may overlap. */
  find(text: string): Span[] {
    const spans: Span[] = [];
    const take = ({ text: { length }, handle, isWord }: Needle, start: number) => {
      if (!isWord || standsAlone(text, start, start + length)) spans.push({ start, end: start + length, handle });
    };
    const isAt = (needle: Needle, start: number) => {
      // A long needle that repeats itself would otherwise be compared again at each repeat.
      const last = spans.at(-1);
      const isRepeat = last && last.start < start && last.end - start > MAX_RESCANNED_CHARS;
      return !isRepeat && text.startsWith(needle.text, start);
    };
    for (const needle of this.#short)
      for (let at = text.indexOf(needle.text); at >= 0; at = text.indexOf(needle.text, at + 1)) take(needle, at);
    const filter = this.#filter;
    if (!filter) return spans;
    for (let at = 0; at + GRAM <= text.length; at += STRIDE) {
      for (let bits = filter[hashAt(text, at)] ?? 0, from = at; bits && from >= 0; bits >>= 1, from--) {
        const sharers = bits & 1 && this.#byWindow.get(windowAt(text, from));
        if (sharers)
          for (const [needle, window] of sharers)
            if (from >= window && isAt(needle, from - window)) take(needle, from - window);
      }
    }
    // A preview made inside the app may have cut a secret short before we saw it.
    for (let from = 0, cut = text.indexOf('…'); cut >= 0; from = cut + 1, cut = text.indexOf('…', from)) {
      const span = this.findUnfinished(text, from, cut, WINDOW);
      if (span) spans.push(span);
    }
    return spans;
  }

  /** The longest start of a needle, of at least `minChars`, with which a range of the text ends. */
  findUnfinished(text: string, from: number, end: number, minChars = GRAM): Span | undefined {
    for (let start = Math.max(from, end - MAX_SECRET_CHARS); start <= end - minChars; start++) {
      const alike = this.#heads.get(hashAt(text, start));
      if (!alike) continue;
      const head = text.slice(start, end);
      const needle = alike[placeOf(alike, head)];
      // "Enter your password…" is no part of `password123`.
      if (needle?.text.startsWith(head) && needle.text !== head && !isCommonWord(head))
        return { start, end, handle: needle.handle };
    }
    return undefined;
  }

  /** Tokens of one kind share their start, as JWTs do, or their end. So a needle takes the window that fewest others have. */
  #rarestWindow(text: string): number {
    const last = text.length - WINDOW;
    let best = { window: last, sharers: Infinity };
    for (let step = 0; step < WINDOWS_TRIED && best.sharers > 0; step++) {
      const window = Math.round(last * (1 - step / (WINDOWS_TRIED - 1)));
      const sharers = this.#byWindow.get(windowAt(text, window))?.size ?? 0;
      if (sharers < best.sharers) best = { window, sharers };
    }
    return best.window;
  }

  #mark(text: string, window: number): void {
    const filter = (this.#filter ??= new Uint8Array(1 << FILTER_BITS));
    for (let offset = 0; offset < STRIDE; offset++) {
      const hash = hashAt(text, window + offset);
      filter[hash] = (filter[hash] ?? 0) | (1 << offset);
    }
  }

  #refreshFilter(): void {
    this.#removedCount = 0;
    this.#filter?.fill(0);
    for (const [{ text }, window] of this.#windowOf) this.#mark(text, window);
  }
}
