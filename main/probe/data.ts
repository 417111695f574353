import type { PathStep, Selection } from '../../shared/probe/stores.ts';
import { RealDate } from './builtins.ts';
import { describeThrown, preview } from './preview.ts';
import { nameOf } from './react/fiber.ts';

export interface DataLimits {
  maxChars: number;
  maxDepth: number;
}

const MAX_KEYS_PAST_BUDGET = 30;
const MAX_LISTED_KEYS = 500;
const MIN_STRING_CHARS = 200;
const LEAF = { maxChars: 200, maxDepth: 1, maxItems: 5 };

export const isObject = (value: unknown): value is Record<string, unknown> =>
  (typeof value === 'object' && value !== null) || typeof value === 'function';

export function shapeOf(value: unknown): string {
  if (Array.isArray(value)) return `Array(${value.length})`;
  if (value instanceof Map || value instanceof Set) return `${value instanceof Map ? 'Map' : 'Set'}(${value.size})`;
  if (typeof value !== 'object' || value === null) return value === null ? 'null' : typeof value;
  return `{…${Object.keys(value).length} keys}`;
}

/** Never cuts inside a word: half a credential could not be recognised and masked. */
function shorten(text: string, maxChars: number): string {
  let end = maxChars;
  while (end > 0 && /[\w.~+/=-]/.test(text.charAt(end))) end--;
  return `${text.slice(0, end)}…(+${text.length - end} chars)`;
}

/** What stands for a value that is never opened, or undefined for one that is. */
function labelOf(value: object): string | undefined {
  const own = (key: string): unknown => Object.getOwnPropertyDescriptor(value, key)?.value;
  if (own('$$typeof')) return `<${nameOf(own('type') ?? value) ?? 'Fragment'} />`;
  if (own('_nativeTag') ?? own('__nativeTag') ?? (typeof document !== 'undefined' && value instanceof Node))
    return '[view]';
  if (value instanceof RealDate) return isNaN(value.getTime()) ? 'Invalid Date' : value.toISOString();
  if (value instanceof Error) return `[${describeThrown(value).message}]`;
  if (value instanceof RegExp || value instanceof ArrayBuffer || ArrayBuffer.isView(value)) return preview(value, LEAF);
  return undefined;
}

/** Any value as bounded JSON data. It marks cycles and cuts, runs no getter, and never throws. */
export function toData(root: unknown, { maxChars, maxDepth }: DataLimits): { data: unknown; isCut: boolean } {
  const ancestors: unknown[] = [];
  let budget = maxChars;
  let isCut = false;

  function copyItems(size: number, itemAt: (index: number) => unknown): unknown[] {
    const items: unknown[] = [];
    while (items.length < size && budget > 0) items.push(copy(itemAt(items.length)));
    if (items.length === size) return items;
    isCut = true;
    return items.concat(`…${size - items.length} more`);
  }

  /** Keys past the budget are still named, so that one huge slice cannot hide the others. */
  function copyKeys(value: object): object {
    const copied = Object.create(null) as Record<string, unknown>;
    const keys = Object.keys(value);
    let at = 0;
    for (let spare = MAX_KEYS_PAST_BUDGET; at < keys.length && (budget > 0 || spare-- > 0); at++) {
      const key = keys[at] as string;
      const descriptor = Object.getOwnPropertyDescriptor(value, key);
      budget -= key.length + 4;
      copied[key.length > MIN_STRING_CHARS ? shorten(key, MIN_STRING_CHARS) : key] = descriptor?.get
        ? '[Getter]'
        : copy(descriptor?.value);
    }
    if (at === keys.length) return copied;
    isCut = true;
    return Object.assign(copied, { '…': `${keys.length - at} more keys` });
  }

  function copyObject(value: object): unknown {
    if (Array.isArray(value)) return copyItems(value.length, (index) => value[index]);
    if (!(value instanceof Map || value instanceof Set)) return copyKeys(value);
    const items = value instanceof Map ? value.entries() : value.values();
    return { [shapeOf(value)]: copyItems(value.size, () => items.next().value) };
  }

  function copyValue(value: unknown): unknown {
    if (typeof value === 'string') {
      const kept = Math.max(budget, MIN_STRING_CHARS);
      budget -= value.length + 3;
      if (value.length <= kept) return value;
      isCut = true;
      return shorten(value, kept);
    }
    budget -= 3;
    if (value === undefined || value === null || typeof value === 'boolean' || Number.isFinite(value)) return value;
    if (typeof value !== 'object') return preview(value, LEAF);
    const label = labelOf(value);
    if (label) return label;
    if (ancestors.includes(value)) return '[Circular]';
    if (ancestors.length >= maxDepth || budget <= 0) {
      isCut = true;
      return shapeOf(value);
    }
    ancestors.push(value);
    try {
      return copyObject(value);
    } finally {
      ancestors.pop();
    }
  }

  function copy(value: unknown): unknown {
    try {
      return copyValue(value);
    } catch {
      // A revoked proxy or a host object can throw on any access.
      return '[Unreadable]';
    }
  }

  const data = copy(root);
  return { data, isCut };
}

function keysOf(value: unknown): string[] {
  if (value instanceof Map) return Array.from(value.keys(), String);
  return isObject(value) ? Object.keys(value) : [];
}

/** A list of one when the key is there. A getter that the path names is run: it was asked for. */
function step(value: unknown, key: PathStep): unknown[] {
  if (value instanceof Set) return step(Array.from(value), key);
  if (value instanceof Map) {
    if (key === null) return Array.from(value.values());
    return [key, Number(key)]
      .filter((form) => value.has(form))
      .slice(0, 1)
      .map((form) => value.get(form) as unknown);
  }
  if (key === null) return keysOf(value).map((each) => Object.getOwnPropertyDescriptor(value, each)?.value as unknown);
  if (Array.isArray(value) && /^-\d+$/.test(key)) return step(value, String(value.length + Number(key)));
  if (!isObject(value) || !(key in value)) return [];
  try {
    return [value[key]];
  } catch (error) {
    return [`[Getter threw ${describeThrown(error).message}]`];
  }
}

export function select(root: unknown, path: PathStep[], maxChars: number): Selection {
  let values = [root];
  for (let at = 0; at < path.length && values.length; at++) {
    const key = path[at] as PathStep;
    const next: unknown[] = [];
    for (const value of values) for (const found of step(value, key)) next.push(found);
    if (!next.length && (key !== null || !isObject(values[0])))
      return {
        missingAt: at,
        keys: Array.isArray(values[0]) ? [] : keysOf(values[0]).slice(0, MAX_LISTED_KEYS),
        found: shapeOf(values[0]),
      };
    values = next;
  }
  return toData(path.includes(null) ? values : values[0], { maxChars, maxDepth: 20 });
}
