import type { Hook } from '../../../shared/probe/components.ts';
import type { Fiber } from '../react/fiber.ts';
import { isObject } from '../data.ts';

interface HookState {
  memoizedState: unknown;
  next: HookState | null;
}

/** How many links of a fiber's hook list a hook takes, where that is not one. */
const LINKS: Record<string, number> = {
  useContext: 0,
  useDebugValue: 0,
  useHostTransitionStatus: 0,
  useTransition: 2,
  useSyncExternalStore: 2,
  useActionState: 3,
  useFormState: 3,
};
const HOLDS_NO_DATA = /Effect|^use(Callback|ImperativeHandle|DebugValue|CacheRefresh)$/;

function valueOf(kind: string, state: unknown): unknown {
  if (kind === 'useMemo' || kind === 'useCallback') return (state as unknown[] | null)?.[0];
  if (kind === 'useRef') return (state as { current: unknown } | null)?.current;
  return HOLDS_NO_DATA.test(kind) ? { deps: (state as { deps?: unknown } | null)?.deps } : state;
}

/** What a store's selector hook keeps for itself, next to the value that it returns. */
const isPlumbing = (kind: string, value: unknown) =>
  (kind === 'useRef' && isObject(value) && 'hasValue' in value) ||
  (kind === 'useMemo' && typeof (Array.isArray(value) ? value[0] : value) === 'function');

/** A function component's hooks in call order, with live values. `simple` keeps those that hold the app's data. */
export function readHooks(fiber: Fiber, simple: boolean, isLibraryContext: (context: object) => boolean): Hook[] {
  const hooks: Hook[] = [];
  let link = fiber.memoizedState as HookState | null | undefined;
  let read = fiber.dependencies?.firstContext;
  (fiber._debugHookTypes ?? []).forEach((kind, index) => {
    if (kind === 'useContext') {
      const name = read?.context.displayName;
      if (read && !(simple && isLibraryContext(read.context)))
        hooks.push({ index, kind: name ? `useContext(${name})` : kind, value: read.memoizedValue });
      read = read?.next;
      return;
    }
    const links = LINKS[kind] ?? 1;
    const value = links ? valueOf(kind, link?.memoizedState) : undefined;
    if (!simple || !(HOLDS_NO_DATA.test(kind) || isPlumbing(kind, value))) hooks.push({ index, kind, value });
    for (let step = 0; step < links; step++) link = link?.next;
  });
  return hooks;
}
