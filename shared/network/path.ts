// Runs in the engine and, lowered to ES5, in the app.

import type { PathStep } from '../probe/stores.ts';

export const isContainer = (value: unknown): value is Record<string, unknown> =>
  typeof value === 'object' && value !== null;

/** The keys of `holder` that a step stands for, whether they exist or not. A negative index counts from the end. */
export const keysAt = (holder: object, step: PathStep): string[] =>
  step === null
    ? Object.keys(holder)
    : [Array.isArray(holder) && /^-\d+$/.test(step) ? String(holder.length + Number(step)) : step];
