import { ROUTE_SUFFIX } from '../../../shared/probe/components.ts';

export type Props = Record<string, unknown>;

export interface ContextRead {
  context: { displayName?: string };
  memoizedValue: unknown;
  next: ContextRead | null;
}

/** The parts of React's fiber that the probe reads. */
export interface Fiber {
  tag: number;
  key: string | null;
  /** Its place among its siblings. */
  index: number;
  type: unknown;
  stateNode: unknown;
  memoizedProps: Props | null;
  memoizedState: unknown;
  return: Fiber | null;
  child: Fiber | null;
  sibling: Fiber | null;
  alternate: Fiber | null;
  /** The component whose render made this element. */
  _debugOwner?: Fiber | null;
  /** Taken where the element was made; from React 19.1. It is not renewed when the element renders again. */
  _debugStack?: Error | null;
  dependencies?: { firstContext: ContextRead | null } | null;
  _debugHookTypes?: string[] | null;
}

export const TAG = {
  classComponent: 1,
  memo: 14,
  hostComponent: 5,
  hostText: 6,
  contextProvider: 10,
  offscreen: 22,
} as const;

/** Components that only pass things on, and that nobody would look for by name. */
const WRAPPERS =
  /^(View|Text|TextImpl(Legacy)?|TextInput|InternalTextInput|Image|Switch|Pressable|Touchable\w*|Animated\b.*|AnimatedComponent.*|ScrollView|CellRenderer|Virtualized\w+|.*(Context|Provider|Consumer))$/;

export const isWrapper = (name: string): boolean => WRAPPERS.test(name);

export function nameOf(type: unknown): string | undefined {
  if (typeof type === 'string') return type;
  if (!type) return undefined;
  const {
    displayName,
    name,
    render,
    type: inner,
  } = type as { displayName?: string; name?: string; render?: unknown; type?: unknown };
  if (typeof displayName === 'string')
    return displayName.endsWith(')') ? displayName.replace(ROUTE_SUFFIX, '') : displayName;
  return typeof type === 'function' ? name || undefined : nameOf(render ?? inner);
}

/** The app's own component that rendered this host view, if one did so directly. */
export function componentOf(host: Fiber): string | undefined {
  for (let fiber = host.return; fiber && fiber.tag !== TAG.hostComponent; fiber = fiber.return) {
    const name = fiber.tag === TAG.contextProvider ? undefined : nameOf(fiber.type);
    if (name && !isWrapper(name)) return name;
  }
  return undefined;
}

const MAX_SIBLINGS_SEARCHED = 200;

/** The newest record of where a fiber's element was made. An element that a parent still holds is newer than the fiber's own. */
export function creationOf(fiber: Fiber): Error | undefined {
  const pending: unknown[] = [];
  for (let parent = fiber.return, level = 0; parent && level < 12; parent = parent.return, level++)
    pending.unshift(Array.isArray(parent.memoizedProps) ? parent.memoizedProps : parent.memoizedProps?.children);
  for (let searched = 0; pending.length && searched < MAX_SIBLINGS_SEARCHED; searched++) {
    const candidate = pending.pop() as { props?: unknown; _debugStack?: Error } | unknown[] | null | undefined;
    if (Array.isArray(candidate)) pending.push(...candidate.slice(0, MAX_SIBLINGS_SEARCHED));
    else if (candidate?._debugStack && candidate.props === fiber.memoizedProps) return candidate._debugStack;
  }
  return fiber._debugStack ?? undefined;
}

/** The line of the JSX in an element's stack: the one after the message and React's own frame. */
export const jsxFrameOf = (creation?: Error): string | undefined => creation?.stack?.split('\n')[2];

/** `memo` with a comparison makes two fibers, and the element belongs to the outer one. */
export const placedAs = (fiber: Fiber): Fiber => (fiber.return?.tag === TAG.memo ? fiber.return : fiber);

export const sourceStackOf = (fiber: Fiber): string | undefined => jsxFrameOf(creationOf(placedAs(fiber)));
