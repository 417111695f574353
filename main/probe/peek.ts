import { holderOf } from './hooks.ts';

/** A property's value, unless reading it would run a getter of the app's. */
export function peek(owner: unknown, name: string): unknown {
  const holder = typeof owner === 'object' && owner ? holderOf(owner, name) : undefined;
  return holder && Object.getOwnPropertyDescriptor(holder, name)?.value;
}
