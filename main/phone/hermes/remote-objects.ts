import type { Runtime } from 'node:inspector';
import { isNativeError } from 'node:util/types';
import type { AppGlobal } from '../run/js-context.ts';
import { serverError } from './cdp-error.ts';

export interface DescribeOptions {
  objectGroup?: string;
  generatePreview?: boolean;
  returnByValue?: boolean;
}

const PREVIEWED_PROPERTIES = 10;
const PREVIEWED_STACK_BYTES = 100;

/** Strings leave Hermes as UTF-8, which has no lone surrogates. */
const wellFormed = (text: string) => Buffer.from(text).toString();
const isContinuationByte = (byte = 0) => byte >> 6 === 0b10;
const arrayLabel = ({ length }: unknown[]) => `Array(${length})`;

function describeNumber(value: number): Runtime.RemoteObject {
  if (Number.isFinite(value) && !Object.is(value, -0)) return { type: 'number', value: Number(value.toFixed(6)) };
  const description = Object.is(value, -0) ? '-0' : String(value);
  return { type: 'number', description, unserializableValue: description };
}

/** One session's view of the app's values, in Hermes's terms. A value that was given an id lives until it is released. */
export class RemoteObjects {
  readonly #held = new Map<string, { value: unknown; group?: string }>();
  #lastId = 0;

  constructor(
    private readonly global: AppGlobal,
    /** Ends the process, as Hermes does when it is about to write JSON that is not UTF-8. */
    private readonly abort: () => void,
  ) {}

  find(objectId: unknown): { value: unknown; group?: string } {
    const held = this.#held.get(String(objectId));
    if (!held) throw serverError('Could not find an object with the given ID');
    return held;
  }

  release(objectId: unknown): void {
    this.find(objectId);
    this.#held.delete(String(objectId));
  }

  releaseGroup(name: unknown): void {
    for (const [id, { group }] of this.#held) if (group === name) this.#held.delete(id);
  }

  /** It runs the app's code (getters, `JSON.stringify`), and throws what that throws. */
  describe(value: unknown, options: DescribeOptions): Runtime.RemoteObject {
    if (value === undefined) return { type: 'undefined' };
    if (value === null) return { type: 'object', subtype: 'null', value };
    if (typeof value === 'boolean') return { type: 'boolean', value };
    if (typeof value === 'number') return describeNumber(value);
    if (typeof value === 'string') return { type: 'string', value: wellFormed(value) };
    if (typeof value === 'bigint') return { type: '', description: `${value}n`, unserializableValue: `${value}n` };
    if (typeof value === 'symbol')
      return { type: 'symbol', description: value.toString(), objectId: this.#hold(value, options) };
    const described = this.#describeObject(value, options);
    if (!options.returnByValue) return { ...described, objectId: this.#hold(value, options) };
    const json: unknown = this.global.JSON.stringify(value);
    return { ...described, value: typeof json === 'string' ? JSON.parse(json) : '' };
  }

  /** Own properties only. Accessors are listed, not run. */
  properties(objectId: unknown, generatePreview?: boolean): Runtime.GetPropertiesReturnType {
    const { value, group } = this.find(objectId);
    const object = Object(value) as object;
    const describe = (member: unknown) => this.describe(member, { objectGroup: group, generatePreview });
    const result = Reflect.ownKeys(object).map((key) => {
      const descriptor: Record<string, unknown> = { ...Reflect.getOwnPropertyDescriptor(object, key) };
      const { configurable, enumerable, writable, get, set } = descriptor;
      const content =
        'value' in descriptor
          ? { value: describe(descriptor.value), writable: Boolean(writable) }
          : { get: describe(get), set: describe(set) };
      const flags = { configurable: Boolean(configurable), enumerable: Boolean(enumerable), isOwn: true };
      return { name: String(key), ...flags, ...content };
    });
    const prototype = Reflect.getPrototypeOf(object);
    return { result, internalProperties: prototype ? [{ name: '[[Prototype]]', value: describe(prototype) }] : [] };
  }

  #hold(value: unknown, { objectGroup }: DescribeOptions): string {
    const id = String(++this.#lastId);
    this.#held.set(id, { value, group: objectGroup });
    return id;
  }

  /** The phone's native modules throw errors of Node's realm. */
  #isError(value: unknown): value is Error {
    return value instanceof this.global.Error || isNativeError(value);
  }

  #describeObject(value: object, { generatePreview }: DescribeOptions): Runtime.RemoteObject {
    if (typeof value === 'function') return { type: 'function', value: '', description: String(value) };
    const preview = generatePreview ? this.#preview(value) : undefined;
    if (Array.isArray(value))
      return { type: 'object', subtype: 'array', className: 'Array', description: arrayLabel(value), preview };
    if (this.#isError(value))
      return { type: 'object', subtype: 'error', className: 'Error', description: String(value.stack), preview };
    return { type: 'object', className: 'Object', description: 'Object', preview };
  }

  #preview(object: object): Runtime.ObjectPreview {
    const isArray = Array.isArray(object);
    const names = isArray
      ? Array.from({ length: Math.min(object.length, PREVIEWED_PROPERTIES + 1) }, (_, index) => String(index))
      : Object.getOwnPropertyNames(object);
    const properties = names.slice(0, PREVIEWED_PROPERTIES).map((name) => {
      try {
        return { name, ...this.#previewMember(Reflect.get(object, name)) };
      } catch {
        // The app's getter threw.
        return { name, type: 'string', value: '<Exception>' };
      }
    });
    const kind = isArray ? { subtype: 'array', description: arrayLabel(object) } : { description: 'Object' };
    return { type: 'object', ...kind, overflow: names.length > PREVIEWED_PROPERTIES, properties };
  }

  #previewMember(value: unknown): Omit<Runtime.PropertyPreview, 'name'> {
    if (value === null) return { type: 'object', subtype: 'null', value: 'null' };
    if (typeof value === 'function') return { type: 'function' };
    if (typeof value === 'bigint') return { type: 'bigint', value: `${value}n` };
    if (Array.isArray(value)) return { type: 'object', subtype: 'array', value: arrayLabel(value) };
    if (this.#isError(value)) return { type: 'object', subtype: 'error', value: this.#cutStack(String(value.stack)) };
    if (typeof value === 'object') return { type: 'object', value: 'Object' };
    return { type: typeof value, value: String(value as string | number | boolean | symbol | undefined) };
  }

  /** Hermes cuts by bytes, whatever character is there. */
  #cutStack(stack: string): string {
    const bytes = Buffer.from(stack);
    if (bytes.length <= PREVIEWED_STACK_BYTES) return stack;
    if (isContinuationByte(bytes[PREVIEWED_STACK_BYTES - 1])) this.abort();
    return `${bytes.toString('utf8', 0, PREVIEWED_STACK_BYTES - 1)}…`;
  }
}
