import type { Thrown } from '../../shared/probe/wire.ts';

export interface PreviewLimits {
  maxChars: number;
  maxDepth: number;
  maxItems: number;
  /** Quotes keys and drops spaces, so that plain data comes out as JSON. */
  json?: boolean;
}

const IDENTIFIER = /^[A-Za-z_$][\w$]*$/;

export const isThenable = (value: unknown): value is PromiseLike<unknown> =>
  typeof (value as PromiseLike<unknown> | null | undefined)?.then === 'function';

export function describeThrown(error: unknown): Thrown {
  if (error instanceof Error) return { message: `${error.name}: ${error.message}`, stack: error.stack };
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
    const name = json || !IDENTIFIER.test(key) ? JSON.stringify(key) : key;
    return `${name}${json ? ':' : ': '}${descriptor?.get ? '[Getter]' : show(descriptor?.value)}`;
  }

  function showObject(value: object): string {
    if (Array.isArray(value)) return `[${list(value.length, (index) => show(value[index]))}]`;
    if (value instanceof Map || value instanceof Set) {
      const entries = value.entries();
      const next = () => entries.next().value as [unknown, unknown];
      const showEntry = ([key, item]: [unknown, unknown]) =>
        value instanceof Map ? `${show(key)} => ${show(item)}` : show(item);
      return `${value instanceof Map ? 'Map' : 'Set'}(${value.size}) {${list(value.size, () => showEntry(next()))}}`;
    }
    const className =
      (Object.getPrototypeOf(value) as { constructor?: { name?: string } } | null)?.constructor?.name ?? 'Object';
    if (ArrayBuffer.isView(value) || value instanceof ArrayBuffer) return `${className}(${value.byteLength} bytes)`;
    const keys = Object.keys(value);
    return `${className === 'Object' ? '' : `${className} `}{${list(keys.length, (index) => showProperty(value, keys[index] as string))}}`;
  }

  function showValue(value: unknown): string {
    if (typeof value === 'string') {
      const kept = Math.max(budget, 200);
      budget -= value.length + 2;
      return JSON.stringify(value.length > kept ? `${value.slice(0, kept)}…(+${value.length - kept} chars)` : value);
    }
    budget -= 4;
    if (typeof value !== 'object' || value === null) return showPrimitive(value);
    if (value instanceof Error) return ancestors.length ? `[${describeThrown(value).message}]` : withStack(value);
    if (value instanceof Date) return json ? JSON.stringify(value) : value.toISOString();
    if (value instanceof RegExp) return value.toString();
    if (ancestors.includes(value)) return '[Circular]';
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

/** React Native rewrites some messages after the stack was taken, so the stack's own first line is not used. */
function withStack(error: Error): string {
  const stack = error.stack ?? '';
  const framesAt = stack.search(/\n\s+at /);
  return describeThrown(error).message + (framesAt < 0 ? '' : stack.slice(framesAt));
}
