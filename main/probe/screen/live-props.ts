// Props that reach a view without a render: through Animated, Reanimated, setNativeProps and native commands.
import { toJson, uptimeMs } from '../builtins.ts';
import type { ProbeContext } from '../context.ts';
import type { MetroModule } from '../modules.ts';
import { quietly } from '../quietly.ts';
import { TAG, type Fiber, type Props } from '../react/fiber.ts';
import { flatStyle } from '../react/style.ts';
import { animatedProps } from './animated-props.ts';
import type { HostNode, HostTree } from './host-tree.ts';
import type { Reactions } from './reactions.ts';
import { tagOf } from './renderers.ts';

/** A value that was set natively, and what React had for the prop when it was first read. It lasts until React's changes. */
interface Override {
  value: unknown;
  rendered?: string;
}

export interface Fade {
  opacity: number;
  isChanging: boolean;
}

interface Watched {
  default?: { prototype?: { setNativeProps?: (this: unknown, props: Props) => void } };
  Commands?: { setTextAndSelection?: (view: unknown, count: number, text: unknown, ...rest: unknown[]) => void };
}

const WATCHED_MODULES =
  /\/(ReactNativeElement|ReactFabricHostComponent|(Android|RCTSingeline|RCTMultiline)TextInputNativeComponent)\.js$/;
const MAX_OVERRIDDEN_VIEWS = 500;
/** An opacity that differs between reads this close together is still changing. */
const RECENT_READ_MS = 250;

const renderedValue = (props: Props, name: string) => {
  const value = props[name] ?? flatStyle(props.style)[name];
  return quietly(() => toJson([value]));
};

/** Keeps what the app sets on its views behind React's back, and lays it over the props of a tree. */
export class LiveProps {
  /** The opacity of each view on screen whose opacity is animated, as of the last read. */
  fades = new Map<string, Fade>();
  private readAt = -Infinity;
  private readonly overrides = new Map<string, Map<string, Override>>();
  /** The fields that hold typed text, as they were at the last read. */
  private fields = new Map<string, { typed?: string; rendered: unknown }>();
  /** The modules that have yet to run. React Native loads each when the app first needs it. */
  private unwatched?: MetroModule[];

  constructor(
    private readonly context: ProbeContext,
    private readonly reactions: Reactions,
  ) {
    context.react.commits.add(() => this.watch());
    context.hooks.whenTakenOut(() => this.overrides.clear());
  }

  applyTo(tree: HostTree): void {
    this.watch();
    this.forgetReplacedTyping(tree);
    const sources = { modules: this.context.modules, isDriven: (tag: unknown) => this.reactions.isDriven(tag) };
    const recent = uptimeMs() - this.readAt < RECENT_READ_MS ? this.fades : undefined;
    this.fades = new Map();
    this.readAt = uptimeMs();
    for (const node of tree.all) {
      const overridden = this.overridesOf(node);
      const animated = isAnimatedView(node.fiber) ? animatedProps(node.fiber, sources) : undefined;
      if (!overridden && !animated) continue;
      node.props = { ...node.props, ...overridden, ...animated?.props };
      node.style = { ...node.style, ...overridden, ...animated?.props };
      node.isFading = animated?.isFading;
      const opacity = animated?.props.opacity ?? overridden?.opacity;
      if (typeof opacity !== 'number' || !node.visible) continue;
      const isChanging = animated?.isAnimating ?? (recent?.get(node.key)?.opacity ?? opacity) !== opacity;
      this.fades.set(node.key, { opacity, isChanging });
    }
  }

  /** A new `defaultValue` replaces what was typed. */
  private forgetReplacedTyping({ all }: HostTree): void {
    const { typed } = this.reactions;
    const before = this.fields;
    this.fields = new Map();
    for (const { key, props } of typed.size ? all : []) {
      if (!typed.has(key)) continue;
      const [was, now] = [before.get(key), { typed: typed.get(key), rendered: props.text }];
      if (was && was.typed === now.typed && was.rendered !== now.rendered) typed.delete(key);
      else this.fields.set(key, now);
    }
  }

  private overridesOf({ key, props }: HostNode): Props | undefined {
    const overrides = this.overrides.get(key);
    if (!overrides) return undefined;
    const values: Props = {};
    overrides.forEach((override, name) => {
      const rendered = renderedValue(props, name);
      const isTypedOver = name === 'text' && this.reactions.typed.get(key) !== override.value;
      if ((override.rendered ??= rendered) === rendered && !isTypedOver) values[name] = override.value;
      else overrides.delete(name);
    });
    return values;
  }

  private watch(): void {
    if (!this.unwatched) {
      const found: MetroModule[] = [];
      this.context.modules.each((name, module) => WATCHED_MODULES.test(name) && found.push(module));
      if (found.length) this.unwatched = found;
    }
    if (!this.unwatched?.some(({ isInitialized }) => isInitialized)) return;
    for (const module of this.unwatched) if (module.isInitialized) this.hook(module.publicModule.exports as Watched);
    this.unwatched = this.unwatched.filter(({ isInitialized }) => !isInitialized);
  }

  private hook({ default: host, Commands }: Watched): void {
    const { hooks } = this.context;
    const note = (view: unknown, props: Props) => quietly(() => this.note(view, props));
    if (host?.prototype?.setNativeProps)
      hooks.wrap(
        host.prototype,
        'setNativeProps',
        (set) =>
          function (this: unknown, props) {
            set.call(this, props);
            note(this, props);
          },
      );
    if (Commands?.setTextAndSelection)
      hooks.wrap(Commands, 'setTextAndSelection', (set) => (view, count, text, ...rest) => {
        set(view, count, text, ...rest);
        if (typeof text === 'string') note(view, { text });
      });
  }

  private note(view: unknown, { style, ...props }: Props): void {
    const key = tagOf(view);
    if (!key) return;
    if (typeof props.text === 'string') this.reactions.remember(key, props.text);
    const given = { ...flatStyle(style), ...props };
    const overrides = this.overrides.get(key) ?? new Map<string, Override>();
    const current = currentPropsOf(view);
    for (const name of Object.keys(given))
      overrides.set(name, { value: given[name], rendered: current && renderedValue(current, name) });
    this.overrides.delete(key);
    if (overrides.size) this.overrides.set(key, overrides);
    if (this.overrides.size > MAX_OVERRIDDEN_VIEWS) this.overrides.delete(this.overrides.keys().next().value as string);
  }
}

/** A public instance holds its fiber under a name that differs between versions. */
function currentPropsOf(view: unknown): Props | undefined {
  type Handle = { stateNode?: { canonical?: { currentProps?: Props } } };
  const { __internalInstanceHandle: handle } = view as { __internalInstanceHandle?: Handle };
  return handle?.stateNode?.canonical?.currentProps;
}

/** Both libraries keep the views that they animate from being flattened. */
const isAnimatedView = ({ memoizedProps, tag }: Fiber) =>
  tag === TAG.hostComponent && memoizedProps?.collapsable === false;
