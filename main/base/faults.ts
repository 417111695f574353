import { channel } from 'node:diagnostics_channel';
import { hasCode } from './errors.ts';

/** Node's own channel reaches the engine's fault log from any layer, with nothing to pass down. */
const faults = channel('appglass:fault');

/** An error's `code`, or a test of the error. */
export type Expected = string | ((error: unknown) => boolean);

/** Keeps an error that no caller can be told of. `appglass doctor` shows it. */
export function recordFault(error: unknown): undefined {
  faults.publish(error);
  return undefined;
}

/** For `.catch()`: the expected errors pass in silence, and any other is recorded as a fault. */
export const ignoring =
  (...expected: Expected[]) =>
  (error: unknown): undefined =>
    expected.some((each) => (typeof each === 'string' ? hasCode(error, each) : each(error)))
      ? undefined
      : recordFault(error);

export function onFault(listener: (error: unknown) => void): Disposable {
  faults.subscribe(listener);
  return { [Symbol.dispose]: () => void faults.unsubscribe(listener) };
}
