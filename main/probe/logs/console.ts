import { CONSOLE_TOPIC, type ConsoleLine, type Shown } from '../../../shared/probe/console.ts';
import { now } from '../builtins.ts';
import { appGlobal, type ProbeContext } from '../context.ts';
import { preview, stacksOf } from '../preview.ts';
import { quietly } from '../quietly.ts';

const METHODS = [
  'log',
  'info',
  'debug',
  'warn',
  'error',
  'trace',
  'assert',
  'dir',
  'dirxml',
  'table',
  'group',
  'groupCollapsed',
] as const;
const LIMITS = { maxChars: 8000, maxDepth: 5, maxItems: 100 };
const MAX_FRAMES = 32;

type NativeConsole = Record<(typeof METHODS)[number], (...args: unknown[]) => unknown>;

/** React Native sets this for a debugger that has a console, which our own session does not claim to have. */
export const hasDevTools = (): boolean =>
  (appGlobal.__DEBUGGER_SESSION_OBSERVER__ as { hasActiveSession?: boolean } | undefined)?.hasActiveSession === true;

export const show = (value: unknown): Shown =>
  typeof value === 'string'
    ? { text: value, isString: true }
    : { text: preview(value, LIMITS), stacks: stacksOf(value) };

const isPrimitive = (value: unknown) => Object(value) !== value;

export function callStack(): string | undefined {
  const errors = Error as { stackTraceLimit?: number };
  const limit = errors.stackTraceLimit;
  if (limit !== undefined) errors.stackTraceLimit = MAX_FRAMES;
  const { stack } = new Error();
  if (limit !== undefined) errors.stackTraceLimit = limit;
  return typeof stack === 'string' ? stack.split('\n', MAX_FRAMES + 1).join('\n') : undefined;
}

/**
 * Reports each console call with its values as they are at that moment. The hook lies under React Native's console,
 * so LogBox, Metro and the device's log get what they always get.
 */
export function watchConsole(context: ProbeContext): void {
  const native = (appGlobal.originalConsole ?? appGlobal.console) as NativeConsole | undefined;
  if (!native) return;

  function report(type: string, values: unknown[]): Shown[] {
    const args = values.map(show);
    const stack = args.some(({ stacks }) => stacks) ? undefined : callStack();
    context.report(CONSOLE_TOPIC, { type, args, time: now(), stack } satisfies ConsoleLine);
    return args;
  }

  // For as long as any debugger listens, Hermes runs the getters of each logged object, keeps the object for good, and
  // can abort on one that holds an Error. So its console gets text, unless the developer has DevTools open.
  const wantsText = () => appGlobal.__FUSEBOX_HAS_FULL_CONSOLE_SUPPORT__ === true && !hasDevTools();

  for (const type of METHODS) {
    if (typeof native[type] !== 'function') continue;
    context.hooks.wrap(
      native,
      type,
      (original) =>
        function (this: unknown, ...args) {
          if (type === 'assert' && args[0]) return original.apply(this, args);
          const values = type === 'assert' ? args.slice(1) : args;
          const shown = quietly(() => report(type, values));
          if (!shown || !wantsText()) return original.apply(this, args);
          const texts = shown.map(({ text, stacks }, index) =>
            isPrimitive(values[index]) ? values[index] : text + (stacks?.join('') ?? ''),
          );
          return original.apply(this, type === 'assert' ? [false, ...texts] : texts);
        },
    );
  }
}
