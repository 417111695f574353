import { stripVTControlCharacters } from 'node:util';
import type { Protocol } from 'devtools-protocol';
import type { ConsoleLine, Shown } from '../../../shared/probe/console.ts';
import type { LogLevel, StackFrame } from '../../../shared/timeline/log.ts';
import type { NewLog } from '../../timeline/logs.ts';
import { parseStack, withoutProbe } from './stacks.ts';

const LEVELS: Record<string, LogLevel> = {
  warn: 'warn',
  warning: 'warn',
  error: 'error',
  assert: 'error',
  info: 'info',
  debug: 'debug',
};
const TRAILING_FRAMES = /(\n +at .*)+$/;

/** An argument of a console event, as far as the event itself describes it. */
export function describe(object: Protocol.Runtime.RemoteObject): Shown {
  if (object.type === 'string') return { text: String(object.value), isString: true };
  if (object.subtype === 'error') return splitFrames({ text: object.description ?? 'Error' });
  if (isObject(object)) return { text: `[${object.description ?? 'Object'}: no longer readable]` };
  return {
    text:
      object.unserializableValue ?? ('value' in object ? String(object.value) : (object.description ?? object.type)),
  };
}

export const isObject = ({ objectId, type }: Protocol.Runtime.RemoteObject): boolean =>
  Boolean(objectId) && type !== 'symbol';

/** Takes an error's printed frames out of its text. */
export function splitFrames(shown: Shown): Shown {
  const found = TRAILING_FRAMES.exec(shown.text);
  return found ? { ...shown, text: shown.text.slice(0, found.index), stacks: [found[0]] } : shown;
}

/** A logged error's frames stand in for those of the call. Its causes' follow, because React Native wraps a rejection in an error of its own. */
export function toLog({ type, args, time, stack = '' }: ConsoleLine, callFrames?: StackFrame[]): NewLog {
  const errorFrames = args
    .find(({ stacks }) => stacks)
    ?.stacks?.flatMap((printed, depth) =>
      parseStack(printed).frames.map((frame, index) =>
        depth && !index ? { ...frame, name: `(cause) ${frame.name}` } : frame,
      ),
    );
  return {
    level: LEVELS[type] ?? 'log',
    message: stripVTControlCharacters(joinArguments(args)),
    time: Math.round(time),
    stack: withoutProbe(errorFrames?.length ? errorFrames : (callFrames ?? parseStack(stack).frames)),
  };
}

/** Joins arguments as a browser does, filling a first string's `%s`, `%d`, `%i`, `%f`, `%o`, `%O` and dropping `%c` styles. */
function joinArguments([first, ...rest]: Shown[]): string {
  if (!first) return '';
  const fill = (specifier: string) => {
    if (specifier === '%%') return '%';
    const next = rest.shift();
    if (!next) return specifier;
    if (specifier === '%c') return '';
    if (specifier === '%f') return String(parseFloat(next.text));
    return /[di]/.test(specifier) ? String(parseInt(next.text, 10)) : next.text;
  };
  const head = first.isString && rest.length ? first.text.replace(/%[%sdifoOc]/g, fill) : first.text;
  return [head, ...rest.map(({ text }) => text)].join(' ');
}
