import { isContainer } from '../../../shared/network/path.ts';
import type { ProbeContext } from '../context.ts';
import { findStores, type ReduxStore } from '../stores/stores.ts';

const TOKEN_KEY = /^((access|auth|bearer|session|user|id)_?token|token|jwt)$/i;
const OTHER_TOKENS = /push|notif|device|pagin/i;
const MAX_VISITED = 5000;

/** Shallowest keys first. */
export function findStoredToken(context: ProbeContext): string | null {
  const queue = findStores(context)
    .filter(({ kind, name }) => (kind === 'redux' || kind === 'zustand') && !OTHER_TOKENS.test(name))
    .map(({ instance }) => (instance as ReduxStore).getState());
  for (let at = 0; at < queue.length && at < MAX_VISITED; at++) {
    const holder = queue[at];
    if (!isContainer(holder) || Array.isArray(holder)) continue;
    for (const key of Object.keys(holder)) {
      const value = holder[key];
      if (typeof value === 'string' && value && TOKEN_KEY.test(key)) return value;
      if (!OTHER_TOKENS.test(key)) queue.push(value);
    }
  }
  return null;
}
