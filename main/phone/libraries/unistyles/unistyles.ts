import { isDeepStrictEqual } from 'node:util';
import { noop, noops } from '../../modules/host.ts';
import type { Run } from '../../run/run.ts';
import { nodeOf, type NodeHandle } from '../../ui/node-handle.ts';
import type { Family } from '../../ui/view.ts';
import type { Library } from '../library.ts';
import { hybrid } from '../nitro.ts';
import type { Style } from './resolve.ts';
import { Settings, type Config } from './settings.ts';
import { Sheets, type SheetSource } from './sheets.ts';

/** What the package's JS lends to the native side. */
interface JsMethods {
  processColor(colour: unknown): unknown;
  parseBoxShadowString(text: string): Style[];
}

/** The number of each `UnistyleDependency`, by the field of the mini runtime whose change it stands for. */
const DEPENDENCIES = {
  themeName: [0, 1],
  hasAdaptiveThemes: [2],
  breakpoint: [3],
  colorScheme: [5],
  screen: [6],
  isLandscape: [7],
  insets: [9, 14],
  pixelRatio: [10],
  fontScale: [11],
  statusBar: [12],
  navigationBar: [13],
};
const THEME = 0;

const flatten = (styles: Style[]) => Object.assign({}, ...styles) as Style;

/** Views follow a change of theme or screen with no render: what differs from React's style is set on them directly. */
function createRegistry({ ui }: Run, sheets: Sheets, methods: () => JsMethods) {
  const linked = new Map<Family, { styles: Style[]; theme?: string }>();
  const overridden = new WeakMap<Family, string[]>();

  function toNative([name, value]: [string, unknown]): [string, unknown] {
    if (/color$/i.test(name)) return [name, methods().processColor(value)];
    if (name !== 'boxShadow' || !value) return [name, value];
    const shadows = typeof value === 'string' ? methods().parseBoxShadowString(value) : (value as Style[]);
    return [name, shadows.map((shadow) => Object.fromEntries(Object.entries(shadow).map(toNative)))];
  }

  function update(family: Family): void {
    const { styles = [], theme } = linked.get(family) ?? {};
    const [rendered, current] = [flatten(styles), flatten(styles.map((style) => sheets.current(style, theme)))];
    const changes = Object.keys({ ...rendered, ...current })
      .filter((name) => !name.startsWith('unistyles_') && !isDeepStrictEqual(rendered[name], current[name]))
      .map((name) => toNative([name, current[name]]));
    const before = overridden.get(family) ?? [];
    if (!changes.length && !before.length) return;
    for (const name of before) delete family.state.nativeProps?.[name];
    family.state.nativeProps = { ...family.state.nativeProps, ...ui.resolveColours(Object.fromEntries(changes)) };
    overridden.set(
      family,
      changes.map(([name]) => name),
    );
    ui.refreshSoon(family.rootTag);
  }

  const unlink = (node: NodeHandle) => void linked.delete(nodeOf(node).family);
  return {
    updateAll: () => [...linked.keys()].forEach(update),
    object: hybrid('UnistylesShadowRegistry', {
      link(node: NodeHandle, styles: Style[]) {
        linked.set(nodeOf(node).family, { styles, theme: sheets.scopedTheme });
        update(nodeOf(node).family);
      },
      unlink,
      suspend: unlink,
      flush: noop,
      setScopedTheme: (name?: string) => void (sheets.scopedTheme = name),
      getScopedTheme: () => sheets.scopedTheme,
    }),
  };
}

function createObjects(run: Run): Record<string, object> {
  const { js, ui } = run;
  const settings = new Settings(run);
  const sheets = new Sheets(js, settings);
  const listeners = new Set<(dependencies: number[]) => void>();
  const registry = createRegistry(run, sheets, () => (styleSheet as { jsMethods?: JsMethods }).jsMethods as JsMethods);
  let last = settings.miniRuntime();

  function announce(also: number[] = []): void {
    const [before, now] = [last, (last = settings.miniRuntime())];
    const fields = Object.keys(DEPENDENCIES) as (keyof typeof DEPENDENCIES)[];
    const changed = fields.flatMap((field) =>
      isDeepStrictEqual(before[field], now[field]) ? [] : DEPENDENCIES[field],
    );
    if (!changed.length && !also.length) return;
    sheets.forget();
    js.post(() => {
      registry.updateAll();
      for (const listener of Array.from(listeners)) listener(js.copy([...also, ...changed]));
    });
  }
  const announcing =
    <Args extends unknown[]>(change: (...args: Args) => void, also?: number[]) =>
    (...args: Args) => {
      change(...args);
      announce(also);
    };
  for (const event of ['configuration', 'keyboard', 'colourScheme'] as const) ui.on(event, () => announce());

  const styleSheet = hybrid('UnistylesStyleSheet', {
    init: noop,
    get hairlineWidth() {
      return Math.max(1, Math.round(ui.handset.scale * 0.4)) / ui.handset.scale;
    },
    configure: announcing((config: Config) => settings.configure(config)),
    create: (source: SheetSource) => sheets.create(source),
    addChangeListener(listener: (dependencies: number[]) => void) {
      listeners.add(listener);
      return () => void listeners.delete(listener);
    },
  });
  const bar = (name: string, field: 'statusBar' | 'navigationBar') => () =>
    hybrid(name, { ...noops('setHidden', 'setHiddenNative'), ...settings.miniRuntime()[field] });
  const runtime = hybrid('UnistylesRuntime', {
    ...noops('setImmersiveModeNative', 'nativeSetRootViewBackgroundColor'),
    createHybridStatusBar: bar('UnistylesStatusBar', 'statusBar'),
    createHybridNavigationBar: bar('UnistylesNavigationBar', 'navigationBar'),
    getTheme: (name?: string) => settings.theme(name),
    setTheme: announcing((name: string) => settings.setTheme(name)),
    setAdaptiveThemes: announcing((isOn: boolean) => settings.setAdaptive(isOn)),
    updateTheme: announcing(
      (name: string, update: (theme: object) => object) => void (settings.themes[name] = update(settings.theme(name))),
      [THEME],
    ),
    get miniRuntime() {
      return settings.miniRuntime();
    },
    get breakpoints() {
      return js.copy(settings.breakpoints ?? {});
    },
    get orientation() {
      return settings.miniRuntime().isLandscape ? 'landscape' : 'portrait';
    },
  });
  // The package's JS sets the two bars itself.
  for (const field of ['themeName', 'breakpoint', ...Object.keys(last)].filter((name) => !name.endsWith('Bar')))
    Object.defineProperty(runtime, field, { get: () => (settings.miniRuntime() as Style)[field], configurable: true });
  return { UnistylesStyleSheet: styleSheet, UnistylesRuntime: runtime, UnistylesShadowRegistry: registry.object };
}

export const unistyles: Library = {
  package: 'react-native-unistyles',
  versions: '3',
  modules(run) {
    for (const [name, object] of Object.entries(createObjects(run))) run.hybridObjects.set(name, () => object);
    return { Unistyles: {} };
  },
};
