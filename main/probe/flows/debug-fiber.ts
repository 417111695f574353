import type { Fiber } from '../react/fiber.ts';

export interface ContextRead {
  context: { displayName?: string };
  memoizedValue: unknown;
  next: ContextRead | null;
}

/** What a development build of React keeps on a fiber besides. */
export interface DebugFiber extends Fiber {
  flags: number;
  selfBaseDuration?: number;
  dependencies?: { firstContext: ContextRead | null } | null;
}
