import type { JsContext } from '../../run/js-context.ts';
import { resolveStyle, type Style } from './resolve.ts';
import type { Settings } from './settings.ts';

type Definition = Record<string, Style | ((...args: unknown[]) => Style)>;
export type SheetSource = Definition | ((theme: object, runtime: object) => Definition);

const KEY_PREFIX = 'unistyles_';

/** The app's style sheets. Each style that it is given can be worked out again, for another theme or screen. */
export class Sheets {
  /** The theme of the `ScopedTheme` that is rendering. */
  scopedTheme?: string;
  /** Sheets as their functions last gave them, and the styles made of those, by theme. A change empties it. */
  #cache = new WeakMap<object, Map<unknown, unknown>>();
  readonly #recipes = new WeakMap<object, (theme?: string) => Style>();
  #lastId = 0;

  constructor(
    private readonly js: JsContext,
    private readonly settings: Settings,
  ) {}

  forget(): void {
    this.#cache = new WeakMap();
  }

  create(source: SheetSource, variants: Style = {}, id = ++this.#lastId): object {
    const sheet = this.js.copy({});
    for (const [name, entry] of Object.entries(this.#definition(source))) {
      const styleFor = (...args: unknown[]) => this.#style(`${KEY_PREFIX}${id}_${name}`, source, name, variants, args);
      const get = () => (typeof entry === 'function' ? styleFor : this.#cached(sheet, name, styleFor));
      Object.defineProperty(sheet, name, { get, enumerable: true });
    }
    return Object.defineProperties(sheet, {
      useVariants: { value: (chosen: Style) => this.create(source, { ...chosen }, id), enumerable: true },
      __stylesheetID: { value: id },
    });
  }

  /** What a style that the app holds would be now. One that is not from a sheet stays as it is. */
  current(style: Style, theme?: string): Style {
    const key = Object.keys(style).find((name) => name.startsWith(KEY_PREFIX));
    return (key && this.#recipes.get(style[key] as object)?.(theme)) || style;
  }

  #definition(source: SheetSource, theme?: string): Definition {
    if (typeof source !== 'function') return source;
    return this.#cached(source, theme, () => source(this.settings.theme(theme), this.settings.miniRuntime()));
  }

  #style(key: string, source: SheetSource, name: string, variants: Style, args: unknown[]): Style {
    const raw = (theme?: string) => {
      const entry = this.#definition(source, theme)[name] ?? {};
      return typeof entry === 'function' ? entry(...args) : entry;
    };
    const inApp = (style: Style): Style =>
      Object.assign(this.js.copy({}), resolveStyle(style, this.settings.conditions(variants)));
    const first = raw();
    const secrets = Object.defineProperties(this.js.copy({}), {
      uni__dependencies: { value: first.uni__dependencies ?? this.js.copy([]) },
      uni__getStyles: { value: () => inApp(raw(this.scopedTheme)) },
    });
    this.#recipes.set(secrets, (theme) => inApp(raw(theme)));
    return Object.assign(inApp(first), { [key]: secrets });
  }

  #cached<T>(owner: object, key: unknown, make: () => T): T {
    const known = this.#cache.get(owner) ?? new Map<unknown, unknown>();
    this.#cache.set(owner, known);
    if (!known.has(key)) known.set(key, make());
    return known.get(key) as T;
  }
}
