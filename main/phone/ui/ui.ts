import type { Handset } from '../handset.ts';
import type { JsContext } from '../js-context.ts';
import { affectsLayout, layOut } from './layout.ts';
import { descendants, type Family, type Props, type ShadowNode, type View, type Widget } from './view.ts';

export const PRIORITY = { default: 0, discrete: 1, continuous: 2, idle: 3 } as const;
const NOT_DISCRETE: Record<string, number> = {
  topLayout: PRIORITY.default,
  topScroll: PRIORITY.continuous,
  topTouchMove: PRIORITY.continuous,
};
const NO_INSETS = { top: 0, right: 0, bottom: 0, left: 0 };

export type EventHandler = (handle: object, type: string, payload: object) => void;

/** The mounted view trees, and the state that lives on the native side: focus, scroll offsets, events to JS. */
export class Ui {
  readonly surfaces = new Map<number, ShadowNode>();
  focused?: Family;
  priority: number = PRIORITY.default;
  nativeGesturesBlocked = false;
  handler?: EventHandler;

  constructor(
    readonly js: JsContext,
    readonly handset: Handset,
    private readonly widgets: Record<string, Widget>,
  ) {}

  surface(rootTag: number): ShadowNode {
    const surface = this.surfaces.get(rootTag) ?? {
      family: { tag: rootTag, name: 'RootView', rootTag, state: {} },
      props: {},
      children: [],
    };
    this.surfaces.set(rootTag, surface);
    return surface;
  }

  /** Every window, bottom first: each surface, followed by its open modals. */
  windows(): View[] {
    return [...this.surfaces]
      .sort(([a], [b]) => a - b)
      .flatMap(([, { family }]) => (family.view?.children.length ? descendants(family.view) : []))
      .filter((view) => !view.parent || view.widget.isWindow);
  }

  commit(rootTag: number, children: ShadowNode[]): void {
    const surface = Object.assign(this.surface(rootTag), { children });
    const previous = new Map(
      (surface.family.view ? descendants(surface.family.view) : []).map((view) => [view.family, view]),
    );
    for (const family of previous.keys()) family.view = undefined;
    const root = this.#mount(surface, undefined, previous);
    layOut(root, this);
    for (const view of descendants(root)) {
      const layout = view.props.onLayout && view.laidOut ? JSON.stringify(view.frame) : undefined;
      if (layout && layout !== view.state.reportedLayout) this.send(view, 'topLayout', { layout: view.frame });
      view.state.reportedLayout = layout;
      if (view.state.offset) this.scrollTo(view, view.state.offset);
      if (!previous.has(view.family)) view.widget.mounted?.(this, view);
    }
  }

  #mount({ family, props, children }: ShadowNode, parent: View | undefined, previous: Map<Family, View>): View {
    const merged = family.state.nativeProps ? { ...props, ...family.state.nativeProps } : props;
    const view: View = {
      family,
      parent,
      name: family.name,
      widget: this.widgets[family.name] ?? {},
      state: family.state,
      props: merged,
      style: merged,
      children: [],
      laidOut: false,
      frame: { x: 0, y: 0, width: 0, height: 0 },
      border: NO_INSETS,
      inset: NO_INSETS,
    };
    view.children = children.map((child) => this.#mount(child, view, previous));
    const before = previous.get(family);
    if (before) view.widget.updated?.(view, before);
    family.view = view;
    return view;
  }

  /** Props that bypass React. The tree is laid out again only if they can move something. */
  setNativeProps({ state, view }: Family, props: Props): void {
    state.nativeProps = { ...state.nativeProps, ...props };
    if (!view) return;
    if (Object.keys(props).some(affectsLayout)) this.refresh(view);
    else view.props = { ...view.props, ...props };
  }

  refresh({ family: { rootTag } }: View): void {
    this.commit(rootTag, this.surface(rootTag).children);
  }

  /** Events reach JS on a later turn, as they do from a UI thread. */
  send({ family }: View, type: string, payload?: object): void {
    this.js.post(() => {
      if (!family.view || !family.handle) return;
      this.priority = NOT_DISCRETE[type] ?? PRIORITY.discrete;
      try {
        this.handler?.(
          family.handle,
          type,
          this.js.copy({ ...payload, target: family.tag, timeStamp: performance.now() }),
        );
      } finally {
        this.priority = PRIORITY.default;
      }
    });
  }

  focus(view?: View): void {
    const before = this.focused?.view;
    if (before === view) return;
    this.focused = view?.family;
    if (before) {
      this.send(before, 'topBlur');
      this.send(before, 'topEndEditing', { text: before.state.text ?? '' });
    }
    if (view) this.send(view, 'topFocus');
  }

  scrollTo(view: View, wanted: number): void {
    const size = view.widget.scrollAxis === 'x' ? 'width' : 'height';
    const offset = Math.max(0, Math.min(wanted, (view.children[0]?.frame[size] ?? 0) - view.frame[size]));
    if (offset === (view.state.offset ?? 0)) return;
    view.state.offset = offset;
    this.sendScroll(view, 'topScroll');
  }

  sendScroll(view: View, type: string): void {
    const sizeOf = ({ frame: { width, height } }: View) => ({ width, height });
    this.send(view, type, {
      contentOffset: { x: 0, y: 0, [view.widget.scrollAxis ?? 'y']: view.state.offset ?? 0 },
      contentSize: sizeOf(view.children[0] ?? view),
      layoutMeasurement: sizeOf(view),
      contentInset: NO_INSETS,
      velocity: { x: 0, y: 0 },
      responderIgnoreScroll: true,
    });
  }
}
