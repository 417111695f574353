import { isContainer } from '../../../shared/network/path.ts';
import type { NetworkApi } from '../../../shared/probe/network.ts';
import type { ProbeContext } from '../context.ts';

const TOKEN_KEY = /^((access|auth|bearer|session|user|id)_?token|token|jwt)$/i;
const MAX_VISITED = 5000;

/** Looks through the state of the first provided store, shallowest keys first. */
export function findStoredToken({ react }: ProbeContext): ReturnType<NetworkApi['findStoredToken']> {
  const storeOf = (props: unknown) => (props as { store?: { getState?(): unknown } } | null)?.store;
  const queue = react.roots().map((root) => {
    const provider = react.find(root, (fiber) => typeof storeOf(fiber.memoizedProps)?.getState === 'function');
    return { path: 'state', value: storeOf(provider?.memoizedProps)?.getState?.() };
  });
  for (let at = 0; at < queue.length && at < MAX_VISITED; at++) {
    const { path = '', value: holder } = queue[at] ?? {};
    if (!isContainer(holder) || Array.isArray(holder)) continue;
    for (const key of Object.keys(holder)) {
      const value = holder[key];
      if (typeof value === 'string' && value && TOKEN_KEY.test(key) && !/push|notif|device|pagin/i.test(path))
        return { path: `${path}.${key}`, value };
      queue.push({ path: `${path}.${key}`, value });
    }
  }
  return null;
}
