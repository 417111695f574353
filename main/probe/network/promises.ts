// Listening to a promise marks it as handled, which would hide a rejection that the app forgot. These listen without that.
import { quietly } from '../quietly.ts';

export interface Outcome<Value> {
  fulfilled(value: Value): void;
  rejected(error: unknown): void;
}

/**
 * For a promise that the platform made, and that the app has therefore not seen: the app gets the next one in the chain.
 * That is one microtask later, which cannot be noticed when the promise settles in a task of its own.
 */
export const relay = <Value>(promise: Promise<Value>, outcome: Outcome<Value>): Promise<Value> =>
  promise.then(
    (value) => {
      quietly(() => outcome.fulfilled(value));
      return value;
    },
    (error: unknown) => {
      quietly(() => outcome.rejected(error));
      throw error;
    },
  );

/** A browser rejects a `fetch` during the call of `abort`, so there the relay must not be a microtask late. */
export function relayAbortable<Value>(promise: Promise<Value>, signal: AbortSignal, outcome: Outcome<Value>) {
  return new Promise<Value>((resolve, reject) => {
    const abort = () => reject(signal.reason as Error);
    signal.addEventListener('abort', abort);
    promise.then(
      (value) => {
        signal.removeEventListener('abort', abort);
        quietly(() => outcome.fulfilled(value));
        resolve(value);
      },
      (error: Error) => {
        quietly(() => outcome.rejected(error));
        reject(error);
      },
    );
  });
}

/**
 * For a promise that the caller must get as it is. A second promise echoes its
 * rejection until the caller listens too. `then` and `await` both read `constructor` first, which gives that moment away.
 */
export function overhear<Value>(promise: Promise<Value>, outcome: Outcome<Value>): Promise<Value> {
  const echo = relay(promise, outcome);
  const silence = () => void echo.then(undefined, () => {});
  const get = () => {
    silence();
    Reflect.deleteProperty(promise, 'constructor');
    return (Object.getPrototypeOf(promise) as object).constructor;
  };
  const canTell = promise instanceof Promise && !Object.prototype.hasOwnProperty.call(promise, 'constructor');
  if (!canTell || !Reflect.defineProperty(promise, 'constructor', { get, configurable: true })) silence();
  return promise;
}
