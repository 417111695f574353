import type { Hooks } from '../hooks.ts';
import type { Fiber } from '../react/fiber.ts';

interface FiberRoot {
  current: Fiber;
}

const HOOK = '__REACT_DEVTOOLS_GLOBAL_HOOK__';
const MAX_SEARCHED_ELEMENTS = 500;

/** React keeps its own data on DOM nodes, under names with a random ending. */
export function reactField<Value>(node: Node, prefix: string): Value | undefined {
  const name = Object.keys(node).find((key) => key.startsWith(prefix));
  return name === undefined ? undefined : (node as unknown as Record<string, Value>)[name];
}

/** A page has no hook unless React DevTools is installed, and React Refresh's stub keeps no roots. Refresh wraps this one. */
export function installHook(global: Record<string, unknown>, hooks: Hooks): void {
  if (HOOK in global) return;
  const renderers = new Map<number, unknown>();
  const roots = new Map<number, Set<FiberRoot>>();
  const hook = {
    renderers,
    supportsFiber: true,
    inject(renderer: unknown) {
      const id = renderers.size + 1;
      renderers.set(id, renderer);
      roots.set(id, new Set());
      return id;
    },
    getFiberRoots: (id: number) => roots.get(id) ?? new Set(),
    onCommitFiberRoot(id: number, root: FiberRoot) {
      const isMounted = Boolean((root.current.memoizedState as { element?: unknown } | null)?.element);
      roots.get(id)?.[isMounted ? 'add' : 'delete'](root);
    },
    onCommitFiberUnmount() {},
    // Without this, React logs an advertisement for its DevTools on every load.
    checkDCE() {},
  };
  const { inject } = hook;
  hooks.add(() => {
    if (!(HOOK in global)) Object.defineProperty(global, HOOK, { value: hook, configurable: true, writable: true });
    // Without us React Refresh would have made a hook itself, so one that it has built on stays.
    return () => global[HOOK] === hook && hook.inject === inject && delete global[HOOK];
  });
}

/** For a page whose React started before the probe came. */
export function rootsInDocument(): Fiber[] {
  const nodes: Node[] = Array.from(document.querySelectorAll('body, body > *, body > * > *')).slice(
    0,
    MAX_SEARCHED_ELEMENTS,
  );
  const containers = nodes.concat(document).map((node) => reactField<Fiber | null>(node, '__reactContainer$'));
  return containers
    .filter((fiber): fiber is Fiber => Boolean(fiber))
    .map((fiber) => (fiber.stateNode as FiberRoot).current);
}
