import { EventEmitter } from 'node:events';
import type { Canvas } from '@napi-rs/canvas';
import type { Point, Size } from '../../../shared/geometry.ts';
import type { Configuration, Handset } from '../handset.ts';
import type { JsContext } from '../run/js-context.ts';
import type { TouchPhase } from '../run/protocol.ts';
import { isPlatformColour, resolveColour } from './colours.ts';
import type { AppDirection } from './direction.ts';
import { Focus } from './focus.ts';
import { Fonts } from './fonts.ts';
import type { Images } from './images.ts';
import { affectsLayout, layOut } from './layout.ts';
import { Touches } from './touch.ts';
import { descendants, type Family, type Props, type ShadowNode, type View, type Widget } from './view.ts';
import { placeholder } from './widgets/placeholder.ts';
import { scrollTo } from './widgets/scroll.ts';
import { modalBounds } from './windows.ts';

export const PRIORITY = { default: 0, discrete: 1, continuous: 2, idle: 3 } as const;
const NOT_DISCRETE: Record<string, number> = {
  topLayout: PRIORITY.default,
  topScroll: PRIORITY.continuous,
  topTouchMove: PRIORITY.continuous,
};
const NO_INSETS = { top: 0, right: 0, bottom: 0, left: 0 };

export type EventHandler = (handle: object, type: string, payload: object) => void;

interface UiEvents {
  mounted: [view: View];
  unmounted: [view: View];
  /** Every event on its way to JS, for the animation drivers. */
  event: [family: Family, type: string, payload: object];
  /** Every touch, before anything else has it. */
  touch: [phase: TouchPhase, finger: number, at: Point, target: View];
  keyboard: [shown: boolean];
  /** The focus has moved to this text input or to none, and the keyboard has yet to follow. */
  focus: [input: View | undefined];
  configuration: [];
  /** The app has chosen light or dark for itself. */
  colourScheme: [];
  /** A native component or resource that the phone lacks is on the screen. */
  placeholder: [name: string];
  /** A worklet has set the state of a gesture. */
  gestureState: [handlerTag: number, state: number];
  backKey: [];
  menuKey: [];
}

/** The mounted view trees, and what lives on the native side with them. */
export class Ui extends EventEmitter<UiEvents> {
  readonly surfaces = new Map<number, ShadowNode>();
  readonly fonts = new Fonts();
  readonly focus = new Focus(this);
  readonly touches = new Touches(this);
  priority: number = PRIORITY.default;
  handler?: EventHandler;
  toast?: string;
  direction: AppDirection = { isRtl: false, swapsSides: false };
  /** What the app has set with `Appearance.setColorScheme`. */
  forcedScheme?: 'light' | 'dark';
  /** The React Native whose way of measuring is imitated; the newest until a bundle says. */
  reactNativeMinor = Infinity;
  /** Kept from one screenshot to the next. */
  canvas?: Canvas;
  readonly #byTag = new Map<number, Family>();
  readonly #stale = new Set<number>();

  constructor(
    readonly js: JsContext,
    readonly handset: Handset,
    private readonly widgets: Record<string, Widget>,
    readonly images: Images,
  ) {
    super();
  }

  /** An app that does not draw edge to edge is resized to make room for the keyboard. */
  get windowSize(): Size {
    const { window, keyboard, config } = this.handset;
    const room = this.focus.keyboardShown && !config.edgeToEdge ? keyboard.y - window.y : Infinity;
    return { width: window.width, height: Math.min(window.height, room) };
  }

  get colourScheme(): 'light' | 'dark' {
    return this.forcedScheme ?? (this.handset.config.night ? 'dark' : 'light');
  }

  /** Props with a number for each `PlatformColor`. As on Android, that is looked up once, when the prop is set. */
  resolveColours(props: Props): Props {
    let resolved = props;
    for (const key in props) {
      const value = props[key];
      if (!isPlatformColour(value)) continue;
      resolved = { ...resolved, [key]: resolveColour(value, this.colourScheme === 'dark') };
      if (resolved[key] === undefined) this.emit('placeholder', `PlatformColor(${value.resource_paths.join(', ')})`);
    }
    return resolved;
  }

  surface(rootTag: number): ShadowNode {
    const surface = this.surfaces.get(rootTag) ?? {
      family: { tag: rootTag, name: 'RootView', rootTag, state: {} },
      props: {},
      children: [],
    };
    this.surfaces.set(rootTag, surface);
    return surface;
  }

  viewWithTag(tag: number): View | undefined {
    return this.#byTag.get(tag)?.view;
  }

  /** Every window, bottom first: each surface, followed by its open modals. */
  windows(): View[] {
    return [...this.surfaces]
      .sort(([a], [b]) => a - b)
      .flatMap(([, { family }]) => (family.view?.children.length ? descendants(family.view) : []))
      .filter((view) => !view.parent || view.widget.isWindow);
  }

  configure(config: Configuration): void {
    this.handset.config = config;
    if (!config.foreground) this.focus.showKeyboard(false);
    this.refreshAll();
    this.emit('configuration');
  }

  commit(rootTag: number, children: ShadowNode[]): void {
    this.#stale.delete(rootTag);
    const surface = Object.assign(this.surface(rootTag), { children });
    const previous = new Map(
      (surface.family.view ? descendants(surface.family.view) : []).map((view) => [view.family, view]),
    );
    const root = this.#build(surface, undefined);
    layOut(root, this);
    // Only a finished tree replaces the old one, since a screenshot can interrupt any of the above.
    const views = descendants(root);
    root.origin = this.handset.window;
    for (const view of views) if (view.widget.isWindow) view.origin = modalBounds(view, this);
    for (const view of views) view.family.view = view;
    for (const [family, view] of previous) if (family.view === view) this.#unmount(view);
    for (const view of views) {
      const layout = view.props.onLayout && view.laidOut ? JSON.stringify(view.frame) : undefined;
      if (layout && layout !== view.state.reportedLayout) this.send(view, 'topLayout', { layout: view.frame });
      view.state.reportedLayout = layout;
      if (view.state.offset) scrollTo(this, view, view.state.offset);
      if (!previous.has(view.family)) this.#mount(view);
      view.widget.laidOut?.(this, view);
    }
    this.focus.check();
  }

  #build({ family, props, children }: ShadowNode, parent: View | undefined): View {
    const { state, name, view: before } = family;
    const merged =
      state.nativeProps || state.animatedProps ? { ...props, ...state.nativeProps, ...state.animatedProps } : props;
    const widget = this.widgets[name] ?? placeholder;
    const frame = { x: 0, y: 0, width: 0, height: 0 };
    const view: View = {
      family,
      parent,
      name,
      widget,
      state,
      props: merged,
      style: merged,
      children: [],
      laidOut: false,
      frame,
      isRtl: merged.direction === 'rtl' || (merged.direction !== 'ltr' && (parent ?? this.direction).isRtl),
      border: NO_INSETS,
      inset: NO_INSETS,
    };
    view.children = [...children, ...(widget.nativeChildren?.(this, view, children) ?? [])].map((child) =>
      this.#build(child, view),
    );
    if (before) widget.updated?.(view, before, this);
    return view;
  }

  #mount(view: View): void {
    if (view.family.tag) this.#byTag.set(view.family.tag, view.family);
    view.widget.mounted?.(this, view);
    this.emit('mounted', view);
  }

  #unmount(view: View): void {
    view.family.view = undefined;
    this.#byTag.delete(view.family.tag ?? 0);
    view.widget.unmounted?.(this, view);
    this.emit('unmounted', view);
  }

  /** Props that bypass React. The tree is laid out again only if they can move something. */
  setNativeProps({ state, view }: Family, given: Props): void {
    const props = this.resolveColours(given);
    state.nativeProps = { ...state.nativeProps, ...props };
    if (!view) return;
    if (Object.keys(props).some(affectsLayout)) this.refresh(view);
    else patch(view, props);
  }

  /** One frame of an animation. Any layout that it needs is done once for all the views of that frame. */
  animate({ state, view, rootTag }: Family, given: Props): void {
    const props = this.resolveColours(given);
    state.animatedProps = { ...state.animatedProps, ...props };
    if (!view) return;
    if (Object.keys(props).some((key) => affectsLayout(key) && props[key] !== view.props[key]))
      this.refreshSoon(rootTag);
    patch(view, props);
  }

  refresh({ family: { rootTag } }: View): void {
    this.commit(rootTag, this.surface(rootTag).children);
  }

  refreshSoon(rootTag: number): void {
    this.#stale.add(rootTag);
    this.js.post(() => void (this.#stale.has(rootTag) && this.commit(rootTag, this.surface(rootTag).children)));
  }

  refreshAll(): void {
    for (const [rootTag, { children }] of this.surfaces) this.commit(rootTag, children);
  }

  /** Events reach JS on a later turn, as they do from a UI thread. */
  send({ family }: View, type: string, payload: object = {}): void {
    this.emit('event', family, type, payload);
    this.js.post(() => {
      if (!family.view || !family.handle) return;
      this.priority = NOT_DISCRETE[type] ?? PRIORITY.discrete;
      try {
        this.handler?.(
          family.handle,
          type,
          this.js.copy({ target: family.tag, ...payload, timeStamp: performance.now() }),
        );
      } finally {
        this.priority = PRIORITY.default;
      }
    });
  }
}

function patch(view: View, props: Props): void {
  view.props = { ...view.props, ...props };
  view.style = { ...view.style, ...props };
}
