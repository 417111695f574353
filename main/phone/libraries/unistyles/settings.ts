import type { Run } from '../../run/run.ts';
import type { Conditions, Style } from './resolve.ts';

export interface Config {
  themes?: Record<string, object>;
  breakpoints?: Record<string, number>;
  settings?: { adaptiveThemes?: boolean; initialTheme?: string | (() => string); nativeBreakpointsMode?: string };
}

/** The app's themes and breakpoints, and what Unistyles tells it of the phone. */
export class Settings {
  themes: Record<string, object> = {};
  breakpoints?: Record<string, number>;
  isAdaptive = false;
  #chosenTheme?: string;
  #dividesByDensity = false;

  constructor(private readonly run: Run) {}

  get themeName(): string | undefined {
    return this.isAdaptive ? this.run.ui.colourScheme : this.#chosenTheme;
  }

  configure({ themes, breakpoints = this.breakpoints, settings = {} }: Config): void {
    const { adaptiveThemes = false, initialTheme, nativeBreakpointsMode } = settings;
    Object.assign(this.themes, themes);
    if (breakpoints && Math.min(...Object.values(breakpoints)) !== 0) this.#refuse('one breakpoint must be 0.');
    if (adaptiveThemes && initialTheme) this.#refuse('give adaptiveThemes or initialTheme, not both.');
    this.breakpoints = breakpoints;
    this.#dividesByDensity = nativeBreakpointsMode === 'points';
    this.setAdaptive(adaptiveThemes);
    const [only, second] = Object.keys(this.themes);
    const first = typeof initialTheme === 'function' ? initialTheme() : (initialTheme ?? (second ? undefined : only));
    if (first && !adaptiveThemes) this.setTheme(first);
  }

  setAdaptive(isAdaptive: boolean): void {
    if (isAdaptive && !(this.themes.light && this.themes.dark))
      this.#refuse('adaptive themes need a "light" and a "dark" theme.');
    this.#chosenTheme = this.themeName;
    this.isAdaptive = isAdaptive;
  }

  setTheme(name: string): void {
    if (this.isAdaptive) this.#refuse(`the theme cannot be set to "${name}" while adaptive themes are on.`);
    this.theme(name);
    this.#chosenTheme = name;
  }

  theme(name = this.themeName): object {
    if (name === undefined && !Object.keys(this.themes).length) return this.run.js.copy({});
    return this.themes[name ?? ''] ?? this.#refuse(name ? `there is no theme "${name}".` : 'no theme is selected.');
  }

  conditions(variants: Style): Conditions {
    const { screen, scale } = this.run.ui.handset;
    const divisor = this.#dividesByDensity ? scale : 1;
    const size = { width: screen.width / divisor, height: screen.height / divisor };
    const reached = Object.entries(this.breakpoints ?? {})
      .filter(([, from]) => from <= size.width)
      .sort(([, a], [, b]) => b - a);
    return { screen: size, breakpoints: this.breakpoints && reached.map(([name]) => name), variants };
  }

  /** The `rt` that a style sheet's function is given. */
  miniRuntime() {
    const { js, ui } = this.run;
    const { screen, insets, keyboard, scale, config } = ui.handset;
    const isLandscape = screen.width > screen.height;
    return js.copy({
      themeName: this.themeName,
      hasAdaptiveThemes: this.isAdaptive,
      breakpoint: this.conditions({}).breakpoints?.[0],
      colorScheme: ui.colourScheme,
      screen: { width: screen.width, height: screen.height },
      isLandscape,
      isPortrait: !isLandscape,
      contentSizeCategory: 'Default',
      insets: { ...insets, ime: ui.focus.keyboardShown ? keyboard.height - insets.bottom : 0 },
      pixelRatio: scale,
      fontScale: config.fontScale,
      statusBar: { width: screen.width, height: insets.top },
      navigationBar: { width: screen.width, height: insets.bottom },
      rtl: ui.direction.isRtl,
    });
  }

  #refuse(problem: string): never {
    throw new this.run.js.global.Error(`Unistyles: ${problem}`);
  }
}
