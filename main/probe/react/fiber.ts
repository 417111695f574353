export type Props = Record<string, unknown>;

/** The parts of React's fiber that the probe reads. */
export interface Fiber {
  tag: number;
  key: string | null;
  type: unknown;
  stateNode: unknown;
  memoizedProps: Props | null;
  memoizedState: unknown;
  return: Fiber | null;
  child: Fiber | null;
  sibling: Fiber | null;
  alternate: Fiber | null;
}

export const TAG = { hostComponent: 5, hostText: 6, contextProvider: 10, offscreen: 22 } as const;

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
  return displayName ?? (typeof type === 'function' ? name || undefined : nameOf(render ?? inner));
}

/** The app's own component that rendered this host view, if one did so directly. */
export function componentOf(host: Fiber): string | undefined {
  for (let fiber = host.return; fiber && fiber.tag !== TAG.hostComponent; fiber = fiber.return) {
    const name = fiber.tag === TAG.contextProvider ? undefined : nameOf(fiber.type);
    if (name && !isWrapper(name)) return name;
  }
  return undefined;
}
