import { setFlagsFromString } from 'node:v8';

/**
 * For a process that hosts an engine all day. With memory to spare, V8 lets garbage grow to three times the live heap.
 * Much less than this, and every screenshot pays for a full collection.
 */
export const collectSooner = (): void => setFlagsFromString('--heap-growing-percent=150');
