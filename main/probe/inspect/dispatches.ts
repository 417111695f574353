export type Action = { type: string };

/** A bundler may number a function's name. */
const CALLED_BY_DISPATCH = /\bisPlainObject[$\d]* \(.*\n.*\bdispatch[$\d]* [([]/;
/** Taking a stack is slow, and a list in the state may hold thousands of items with one `type`. */
const MAX_MISSES = 20;
const MISS_MEMORY_MS = 100;

/**
 * Calls `see` with each action that Redux is about to reduce. A store that exists takes no middleware, and a new
 * `dispatch` would miss thunks and run again every effect that depends on it. But `dispatch` first walks the action's
 * prototype chain: action, Object.prototype, action. The stack tells that walk from one over mere data.
 */
export function watchDispatches(see: (action: Action) => void): void {
  const original = Object.getPrototypeOf;
  const misses = new Map<string, number>();
  let countingSince = 0;
  let last: unknown;
  let beforeLast: unknown;

  function examine(value: object): void {
    const type: unknown = Object.getOwnPropertyDescriptor(value, 'type')?.value;
    if (typeof type !== 'string') return;
    if (Date.now() - countingSince > MISS_MEMORY_MS) {
      misses.clear();
      countingSince = Date.now();
    }
    const missed = misses.get(type) ?? 0;
    if (missed === MAX_MISSES) return;
    const isAction = CALLED_BY_DISPATCH.test(new Error().stack ?? '');
    misses.set(type, isAction ? 0 : missed + 1);
    if (isAction) see(value as Action);
  }

  Object.getPrototypeOf = function (value: object): unknown {
    const prototype: unknown = original(value);
    const isWalk = last === Object.prototype && value === beforeLast;
    beforeLast = last;
    last = value;
    try {
      if (isWalk) examine(value);
    } catch {
      // A proxy may throw when it is looked at.
    }
    return prototype;
  };
  Object.defineProperty(Object.getPrototypeOf, 'name', { value: original.name });
}
