/** Runs our part of a hook. A fault in it must never reach the app, or the other hooks. */
export function quietly<Value>(work: () => Value): Value | undefined {
  try {
    return work();
  } catch {
    return undefined;
  }
}
