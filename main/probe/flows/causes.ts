import type { Props } from '../react/fiber.ts';
import type { DebugFiber } from './debug-fiber.ts';

interface Hook {
  memoizedState: unknown;
  queue?: { getSnapshot?: unknown } | null;
  next?: Hook | null;
}

const CLASS_COMPONENT = 1;

const isPlain = (value: unknown): value is Props =>
  Array.isArray(value) ||
  (typeof value === 'object' && value !== null && Object.getPrototypeOf(value) === Object.prototype);

/** Reads descriptors, so that none of the app's getters runs. React Native puts getters of its own on the styles that it freezes. */
function isShallowEqual(a: Props, b: Props): boolean {
  const valueOf = (object: Props, key: string): unknown =>
    Object.isFrozen(object) ? object[key] : Object.getOwnPropertyDescriptor(object, key)?.value;
  const keys = Object.keys(a);
  return keys.length === Object.keys(b).length && keys.every((key) => Object.is(valueOf(a, key), valueOf(b, key)));
}

function propCauses(before: Props, after: Props): string[] {
  return Object.keys({ ...before, ...after })
    .filter((name) => !Object.is(before[name], after[name]))
    .map((name) => {
      const [was, is] = [before[name], after[name]];
      if (typeof was === 'function' && typeof is === 'function') return `prop ${name} (new function)`;
      return isPlain(was) && isPlain(is) && isShallowEqual(was, is) ? `prop ${name} (equal copy)` : `prop ${name}`;
    });
}

function stateCauses(before: DebugFiber, after: DebugFiber): string[] {
  if (after.tag === CLASS_COMPONENT) return before.memoizedState === after.memoizedState ? [] : ['state'];
  const causes: string[] = [];
  let states = 0;
  for (
    let was = before.memoizedState as Hook | null | undefined, is = after.memoizedState as typeof was;
    was && is;
    was = was.next, is = is.next
  ) {
    // Only state, reducer and store hooks have a queue.
    if (!is.queue) continue;
    const cause = is.queue.getSnapshot ? 'store' : `state #${++states}`;
    if (!Object.is(was.memoizedState, is.memoizedState) && !causes.includes(cause)) causes.push(cause);
  }
  return causes;
}

function contextCauses(before: DebugFiber, after: DebugFiber): string[] {
  const causes: string[] = [];
  for (
    let was = before.dependencies?.firstContext, is = after.dependencies?.firstContext;
    was && is;
    was = was.next, is = is.next
  ) {
    const cause = `context ${is.context.displayName ?? ''}`.trim();
    if (!Object.is(was.memoizedValue, is.memoizedValue) && !causes.includes(cause)) causes.push(cause);
  }
  return causes;
}

/** Why a component rendered. `parent` means that nothing of its own changed. */
export function causesOf(before: DebugFiber | null, after: DebugFiber): string[] {
  if (!before) return ['mount'];
  const causes = [
    ...stateCauses(before, after),
    ...contextCauses(before, after),
    ...propCauses(before.memoizedProps ?? {}, after.memoizedProps ?? {}),
  ];
  return causes.length ? causes : [before.memoizedProps === after.memoizedProps ? 'forced' : 'parent'];
}
