import type { Rect } from '../../../shared/geometry.ts';
import type { ComponentNode, NodeOptions } from '../../../shared/probe/components.ts';
import type { Fiber, Props } from '../react/fiber.ts';
import { flatStyle } from '../react/style.ts';
import { isShown, lineageOf, type Component, type ComponentIndex } from './component-index.ts';
import { isObject, toData, type DataLimits } from '../data.ts';

export const BRIEF: DataLimits = { maxChars: 300, maxDepth: 3 };
export const FULL: DataLimits = { maxChars: 2000, maxDepth: 5 };

const MAX_LISTED_METHODS = 6;
const LAYOUT_STYLE =
  /^(flex|align|justify|padding|margin|(min|max)?(width|height)|position|top|right|bottom|left|(row|column)?gap|display|overflow|zIndex|opacity|backgroundColor|borderRadius|borderWidth)/i;

/** Numbers fibers. React keeps two copies of each, and they share one number. */
export class FiberIds {
  private readonly ids = new WeakMap<Fiber, number>();
  private count = 0;

  of(fiber: Fiber): number {
    const id = this.ids.get(fiber) ?? (fiber.alternate && this.ids.get(fiber.alternate)) ?? ++this.count;
    this.ids.set(fiber, id);
    return id;
  }
}

function around(frames: Rect[]): Rect | undefined {
  const sized = frames.filter(({ width, height }) => width && height);
  return sized.length
    ? sized.reduce((a, b) => {
        const [x, y] = [Math.min(a.x, b.x), Math.min(a.y, b.y)];
        return {
          x,
          y,
          width: Math.max(a.x + a.width, b.x + b.width) - x,
          height: Math.max(a.y + a.height, b.y + b.height) - y,
        };
      })
    : frames[0];
}

const isElement = (value: unknown): boolean =>
  Array.isArray(value) ? value.some(isElement) : isObject(value) && '$$typeof' in value;

function isApi(value: unknown): boolean {
  try {
    const keys = isObject(value) ? Object.keys(value) : [];
    return (
      keys.length > MAX_LISTED_METHODS &&
      keys.every((key) => typeof Object.getOwnPropertyDescriptor(value, key)?.value === 'function')
    );
  } catch {
    // `toData` labels what cannot be read.
    return false;
  }
}

/** Turns the components of one reading of the tree into data. */
export class ComponentView {
  private readonly ofHost = new Map<Fiber, Component>();
  /** What password fields hold, which also sits in their owners' props and state. */
  private readonly passwords: unknown[] = [];

  constructor(
    readonly index: ComponentIndex,
    private readonly ids: FiberIds,
  ) {
    for (const component of index.all) {
      const { fiber, hosts } = component;
      if (hosts[0]?.fiber === fiber) this.ofHost.set(fiber, component);
      const props = fiber.memoizedProps;
      if (props?.secureTextEntry === true || props?.type === 'password') this.passwords.push(props.value, props.text);
    }
  }

  /** The innermost component that the app wrote around a view. */
  writtenAround(host: Fiber): Component | undefined {
    const lineage = lineageOf(this.ofHost.get(host));
    return lineage.find(isShown) ?? lineage[0];
  }

  /** What a screen element's ref stands for: the app's own component if it shows just that view. */
  standingFor(host: Fiber): Component | undefined {
    const lineage = lineageOf(this.ofHost.get(host)).filter(({ hosts }) => hosts[0]?.fiber === host);
    return lineage.find(({ role }) => role === 'own') ?? lineage.find(isShown) ?? lineage[0];
  }

  data(value: unknown, limits: DataLimits): unknown {
    const hide = (data: unknown): unknown => {
      if (typeof data === 'string' && data && this.passwords.includes(data)) return '[hidden password]';
      if (isObject(data)) for (const key of Object.keys(data)) data[key] = hide(data[key]);
      return data;
    };
    return hide(toData(value, limits).data);
  }

  node(component: Component, depth: number, { props, style }: NodeOptions, limits = BRIEF): ComponentNode {
    const { fiber, name, role, hosts, text } = component;
    const [host] = hosts;
    const id = this.ids.of(fiber);
    const testID = fiber.memoizedProps?.testID ?? fiber.memoizedProps?.['data-testid'];
    return {
      id,
      key: host && (this.standingFor(host.fiber) === component ? host.key : `${host.key}@${id}`),
      name,
      role,
      depth,
      frame: around(hosts.map(({ frame }) => frame)),
      isVisible: hosts.some(({ visible }) => visible),
      text: text || undefined,
      testID: typeof testID === 'string' ? testID : undefined,
      reactKey: fiber.key ?? undefined,
      props: props ? this.propsOf(component, style !== undefined, limits) : undefined,
      style: style && this.styleOf(component, style),
    };
  }

  private propsOf({ fiber }: Component, withoutStyle: boolean, limits: DataLimits): unknown {
    const props = { ...fiber.memoizedProps };
    if (isElement(props.children)) delete props.children;
    // An object of methods, such as `navigation`, says nothing by listing them.
    for (const key of Object.keys(props))
      if (isApi(props[key])) props[key] = `[${Object.keys(props[key] as object).length} functions]`;
    if (withoutStyle) delete props.style;
    else if (Array.isArray(props.style)) props.style = flatStyle(props.style);
    return this.data(props, limits);
  }

  /** The style that it was given. One that was given a function, or one of the app's that takes none, has that of its view. */
  private styleOf({ fiber, hosts, role }: Component, which: 'layout' | 'all'): unknown {
    const given = fiber.memoizedProps?.style;
    const style = flatStyle(
      hosts.length === 1 && (typeof given === 'function' || (!given && role === 'own'))
        ? hosts[0]?.fiber.memoizedProps?.style
        : given,
    );
    const kept: Props = {};
    for (const key of Object.keys(style)) if (which === 'all' || LAYOUT_STYLE.test(key)) kept[key] = style[key];
    return Object.keys(kept).length ? toData(kept, FULL).data : undefined;
  }
}
