// Runs in the engine and, lowered to ES5, in the app.
import type { Operation } from './graphql.ts';

/** What the app is told of a write that a sweep keeps from the server. */
export const BLOCKED_WRITE = 'Network request failed: the sweep blocks writes';

const READ_METHODS = ['GET', 'HEAD', 'OPTIONS', 'WS'];

/**
 * Whether a request may change something on its server. GraphQL reads travel by POST too, and a mutation can travel by
 * GET. Where an operation's kind is unknown, as that of a persisted one is, the method decides.
 */
export function isWrite(method: string, operations: Operation[]): boolean {
  if (READ_METHODS.indexOf(method) >= 0) return operations.some(({ kind }) => kind === 'mutation');
  return (
    method !== 'POST' || !operations.length || operations.some(({ kind }) => kind === 'mutation' || kind === 'unknown')
  );
}
