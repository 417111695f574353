import { appGlobal, type ProbeContext } from '../context.ts';
import { swap } from '../hooks.ts';
import { isNative } from '../is-native.ts';
import { eachExport } from '../modules.ts';
import type { Traffic } from './exchange.ts';
import { ResponseWatch } from './fetch-body.ts';
import { FetchLayer, type Fetch, type Maker } from './fetch.ts';

const FETCH_PACKAGE = /node_modules\/.*fetch/i;
const EXPO_FETCH = 'expo/src/winter/fetch/fetch.ts';
const EXPO_RESPONSE = 'expo/src/winter/fetch/FetchResponse.ts';

interface Wrapped {
  layer: FetchLayer;
  wrapper: Fetch;
  restore?: () => boolean;
}

/**
 * Decides whether the global `fetch` gets a wrapper. The global stays a plain property, so what the app assigns is what
 * it reads. The app's own function usually calls one that we watch, and it is wrapped only when requests could be missed.
 */
export class GlobalFetch {
  private readonly known = new WeakMap<Fetch, Wrapped>();
  private readonly responses: ResponseWatch;
  private layers = 0;
  private isBooted = false;
  private seenRules = '';
  private installed: Wrapped[] = [];
  /** The platform's own `fetch` has a wrapper, which the app's functions will have picked up. */
  private isPlatformWatched = false;

  constructor(
    private readonly context: ProbeContext,
    private readonly traffic: Traffic,
  ) {
    this.responses = new ResponseWatch(context.hooks);
    context.whenBooted(() => (this.isBooted = true));
    context.hooks.add(() => {
      if (this.layers) this.update();
      return () => {
        this.seenRules = '';
        this.installed.slice().forEach((wrapped) => this.uninstall(wrapped));
      };
    });
  }

  /** Looks at the global again: a polyfill may have redefined it, or the rules may have changed. */
  update(): void {
    const wrapped = this.context.hooks.areIn ? this.current() : undefined;
    if (!wrapped) return;
    const isNeeded = this.isNeeded(wrapped);
    // While the bundle runs, the app's function may be yet to come.
    if (this.isBooted) this.seenRules = this.traffic.rules.signature;
    if (!isNeeded) return this.uninstall(wrapped);
    if (appGlobal.fetch === wrapped.wrapper) return;
    wrapped.restore = swap(appGlobal, 'fetch', 'value', wrapped.wrapper);
    if (this.installed.indexOf(wrapped) < 0) this.installed.push(wrapped);
    if (wrapped.layer.maker !== 'app') this.isPlatformWatched = true;
  }

  /** The global `fetch`, with a wrapper even if the app's calls get none. */
  watched(): Fetch {
    return this.current()?.wrapper ?? (appGlobal.fetch as Fetch);
  }

  /** Expo's `fetch` ignored `redirect` at first. It obeys in each version whose response has its own `redirected`. */
  canStopAtRedirect(): boolean {
    const { modules } = this.context;
    const layer = this.current()?.layer;
    if (!layer || layer.maker === 'browser') return Boolean(layer);
    const response = modules.exportsOf<{ FetchResponse?: typeof Response }>(EXPO_RESPONSE)?.FetchResponse?.prototype;
    const isExpos = layer.original === modules.exportsOf<{ fetch?: Fetch }>(EXPO_FETCH)?.fetch;
    return isExpos && Object.prototype.hasOwnProperty.call(response ?? {}, 'redirected');
  }

  private current(): Wrapped | undefined {
    const found = appGlobal.fetch as (Fetch & { polyfill?: boolean }) | undefined;
    // React Native's own fetch runs on XHR.
    if (typeof found !== 'function' || (found.polyfill && found.name === 'fetch')) return undefined;
    return this.known.get(found) ?? this.wrap(found);
  }

  private wrap(original: Fetch): Wrapped {
    const layer = new FetchLayer(original, this.makerOf(original), ++this.layers, this.traffic, this.responses);
    const wrapper = this.context.hooks.divert(original, function (this: unknown, ...args: unknown[]) {
      return layer.call(this, args);
    });
    const wrapped = { layer, wrapper };
    // The last rule may have been used up, and the wrapper taken off, while the request was on its way.
    if (layer.maker === 'app') layer.learned.add(() => (layer.standsAlone ? this.update() : this.uninstall(wrapped)));
    this.known.set(original, wrapped).set(wrapper, wrapped);
    return wrapped;
  }

  private makerOf(found: Fetch): Maker {
    if (typeof document !== 'undefined' && isNative(found, 'fetch')) return 'browser';
    let maker: Maker = 'app';
    this.context.modules.each((name, module) => {
      if (FETCH_PACKAGE.test(name)) eachExport(module, (value) => value === found && (maker = 'library'));
    });
    return maker;
  }

  private isNeeded({ layer: { maker, standsAlone }, wrapper }: Wrapped): boolean {
    if (maker !== 'app') return true;
    if (standsAlone !== undefined) return standsAlone;
    const avoidsXhr = typeof document !== 'undefined' || this.context.modules.exportsOf(EXPO_FETCH) !== undefined;
    if (avoidsXhr && !this.isPlatformWatched) return true;
    // New rules must reach even a function that needs no other. The first request shows whether it does.
    const { signature } = this.traffic.rules;
    return signature !== '' && (signature !== this.seenRules || appGlobal.fetch === wrapper);
  }

  /** A wrapper that the app has built on stays where it is, and only passes calls on while the hooks are out. */
  private uninstall(wrapped: Wrapped): void {
    if (wrapped.restore?.()) this.installed = this.installed.filter((other) => other !== wrapped);
  }
}
