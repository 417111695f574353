import type { Runtime } from 'node:inspector';

const CACHED_CONSOLE_MESSAGES = 1000;
const CLASS_NAMES = new Map([
  ['array', 'Array'],
  ['error', 'Error'],
]);

/** Rewrites V8's description of a value as Hermes would give it. */
export function asHermesObject(object: Runtime.RemoteObject): Runtime.RemoteObject {
  if (typeof object.value === 'number') return { ...object, value: Number(object.value.toFixed(6)) };
  return object.type === 'object' && object.className
    ? { ...object, className: CLASS_NAMES.get(object.subtype ?? '') ?? 'Object' }
    : object;
}

export function asHermesResult({ result, exceptionDetails }: Partial<Runtime.EvaluateReturnType>): object {
  return {
    result: result && asHermesObject(result),
    exceptionDetails: exceptionDetails && {
      ...exceptionDetails,
      text: exceptionDetails.exception?.description ?? exceptionDetails.text,
    },
  };
}

/** Replayed messages have no previews, and a full cache is announced first. */
export function asHermesReplay(
  messages: Runtime.ConsoleAPICalledEventDataType[],
): Runtime.ConsoleAPICalledEventDataType[] {
  const replay = messages.map((message) => ({
    ...message,
    args: message.args.map((arg) => ({ ...arg, preview: undefined })),
  }));
  const [first] = replay;
  if (!first || replay.length < CACHED_CONSOLE_MESSAGES) return replay;
  const value = 'Only limited number of console messages can be cached. Some messages were discarded at the beginning.';
  return [{ ...first, type: 'warning', stackTrace: undefined, args: [{ type: 'string', value }] }, ...replay];
}
