import type { Thrown } from '../../shared/probe/wire.ts';
import { RealDate, toJson } from './builtins.ts';
import { quietly } from './quietly.ts';

export interface PreviewLimits {
  maxChars: number;
  maxDepth: number;
  maxItems: number;
  /** Quotes keys and drops spaces, so that plain data comes out as JSON. */
  json?: boolean;
}

const IDENTIFIER = /^[A-Za-z_$][\w$]*$/;
const MAX_CAUSES = 4;
/** What is shown in another place, and what React Native adds to each error that it reports. */
const UNSHOWN_ERROR_FIELDS = /^(name|message|stack|componentStack|isComponentError|jsEngine)$/;

export const isThenable = (value: unknown): value is PromiseLike<unknown> =>
  typeof (value as PromiseLike<unknown> | null | undefined)?.then === 'function';

const classOf = (value: object): string =>
  (Object.getPrototypeOf(value) as { constructor?: { name?: string } } | null)?.constructor?.name || 'Object';

/** A subclass of Error that sets no name is still told by its class. */
const headline = (error: Error) =>
  `${error.name && error.name !== 'Error' ? error.name : classOf(error)}: ${error.message}`;

/** The printed frames of an error, and then of each of its causes. Undefined when there are none. */
export function stacksOf(value: unknown): string[] | undefined {
  const stacks: string[] = [];
  quietly(() => {
    for (let error = value, depth = 0; error instanceof Error && depth <= MAX_CAUSES; depth++) {
      // React Native rewrites some messages after the stack was taken, so the stack's own first lines are not used.
      const [frames] = /\n\s+at [^]*/.exec(String(error.stack)) ?? [];
      if (frames) stacks.push(frames);
      error = (error as { cause?: unknown }).cause;
    }
  });
  return stacks.length ? stacks : undefined;
}

export function describeThrown(error: unknown): Thrown {
  if (error instanceof Error) return { message: headline(error), stack: error.stack };
  return { message: `Thrown: ${preview(error, { maxChars: 1000, maxDepth: 3, maxItems: 20 })}` };
}

function showPrimitive(value: unknown): string {
  if (typeof value === 'function') return `[Function ${value.name || 'anonymous'}]`;
  const text = Object.is(value, -0) ? '-0' : String(value as string | number | boolean | symbol);
  return typeof value === 'bigint' ? `${text}n` : text;
}

/** Any value as bounded text. It marks cycles and cuts, runs no getter, and never throws. */
export function preview(root: unknown, { maxChars, maxDepth, maxItems, json }: PreviewLimits): string {
  const comma = json ? ',' : ', ';
  const ancestors: unknown[] = [];
  let budget = maxChars;

  function list(size: number, showItem: (index: number) => string): string {
    const parts: string[] = [];
    while (parts.length < size && parts.length < maxItems && budget > 0) parts.push(showItem(parts.length));
    if (parts.length < size) parts.push(`…${size - parts.length} more`);
    return parts.join(comma);
  }

  function showProperty(owner: object, key: string): string {
    const descriptor = Object.getOwnPropertyDescriptor(owner, key);
    budget -= key.length + 3;
    const name = json || !IDENTIFIER.test(key) ? toJson(key) : key;
    return `${name}${json ? ':' : ': '}${descriptor?.get ? '[Getter]' : show(descriptor?.value)}`;
  }

  const showFields = (owner: object, keys: string[]) =>
    `{${list(keys.length, (index) => showProperty(owner, keys[index] as string))}}`;

  function showError(error: Error): string {
    const keys = Object.getOwnPropertyNames(error).filter((key) => !UNSHOWN_ERROR_FIELDS.test(key));
    budget -= headline(error).length;
    const text = headline(error) + (keys.length ? ` ${showFields(error, keys)}` : '');
    return ancestors.length > 1 ? `[${text}]` : text;
  }

  function showObject(value: object): string {
    if (value instanceof Error) return showError(value);
    const className = classOf(value);
    if (Array.isArray(value))
      return `${className === 'Array' || json ? '' : `${className} `}[${list(value.length, (index) => show(value[index]))}]`;
    if (value instanceof Map || value instanceof Set) {
      const entries = value.entries();
      const next = () => entries.next().value as [unknown, unknown];
      const showEntry = ([key, item]: [unknown, unknown]) =>
        value instanceof Map ? `${show(key)} => ${show(item)}` : show(item);
      return `${className}(${value.size}) {${list(value.size, () => showEntry(next()))}}`;
    }
    if (ArrayBuffer.isView(value) || value instanceof ArrayBuffer) return `${className}(${value.byteLength} bytes)`;
    return (className === 'Object' ? '' : `${className} `) + showFields(value, Object.keys(value));
  }

  function showValue(value: unknown): string {
    if (typeof value === 'string') {
      const kept = Math.max(budget, 200);
      budget -= value.length + 2;
      return toJson(value.length > kept ? `${value.slice(0, kept)}…(+${value.length - kept} chars)` : value);
    }
    budget -= 4;
    if (typeof value !== 'object' || value === null) return showPrimitive(value);
    if (value instanceof RealDate)
      return isNaN(value.getTime()) ? 'Invalid Date' : json ? toJson(value) : value.toISOString();
    // Hermes's promises are plain objects, whose fields mean nothing to a reader.
    if (value instanceof Promise) return 'Promise {}';
    if (value instanceof RegExp) return value.toString();
    if (ancestors.includes(value)) return '[Circular]';
    if (ancestors.length >= maxDepth && value instanceof Error) return `[${headline(value)}]`;
    if (ancestors.length >= maxDepth) return Array.isArray(value) ? `Array(${value.length})` : '{…}';
    ancestors.push(value);
    try {
      return showObject(value);
    } finally {
      ancestors.pop();
    }
  }

  function show(value: unknown): string {
    try {
      return showValue(value);
    } catch {
      // A revoked proxy or a host object can throw on any access.
      return '[Unreadable]';
    }
  }

  return show(root);
}
