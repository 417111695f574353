// The phone's native side is Node code on the app's thread, and each function or object that it hands over leads to
// Node's own built-ins. Sealing those keeps the app from reaching `process` through them.

const isObject = (value: unknown): value is object => Object(value) === value;
const prototypeOf = (value: object) => Object.getPrototypeOf(value) as object;

const ERRORS = [Error, AggregateError, EvalError, RangeError, ReferenceError, SyntaxError, TypeError, URIError];
const VALUES = [Object, Array, String, Number, Boolean, Symbol, BigInt, Date, RegExp, Promise];
const COLLECTIONS = [Map, Set, WeakMap, WeakSet, ArrayBuffer, DataView, Uint8Array, Buffer];

const functionPrototypes = () => [() => {}, async () => {}, function* () {}, async function* () {}].map(prototypeOf);

const iteratorPrototypes = () =>
  [[].values(), new Map().values(), new Set().values(), ''[Symbol.iterator](), ''.matchAll(/./g)].map(prototypeOf);

/** `setTimeout.constructor` would compile any text as Node code. */
function disarmConstructor(prototype: object): void {
  function refuse(): never {
    throw new TypeError('Native functions cannot compile code. Use the global Function.');
  }
  Object.defineProperties(refuse, { name: { value: prototype.constructor.name }, prototype: { value: prototype } });
  Object.defineProperty(prototype, 'constructor', { value: refuse });
}

/** Freezing `Error.prototype` would also forbid `error.name = …`, unless the assignment finds a setter. */
function allowOverrides(prototype: object): unknown[] {
  const writable = Object.entries(Object.getOwnPropertyDescriptors(prototype)).filter(([, own]) => own.writable);
  for (const [name, { value }] of writable)
    Object.defineProperty(prototype, name, {
      get: (): unknown => value,
      set(this: object, next: unknown) {
        Object.defineProperty(this, name, { value: next, writable: true, enumerable: true, configurable: true });
      },
    });
  return writable.map(([, { value }]): unknown => value);
}

function freezeAll(roots: unknown[]): void {
  const found = new Set(roots.filter(isObject));
  for (const object of found) {
    const members = Reflect.ownKeys(object).flatMap((key): unknown[] => {
      const { value, get, set } = Object.getOwnPropertyDescriptor(object, key) ?? {};
      return [value, get, set];
    });
    for (const next of [prototypeOf(object), ...members]) if (isObject(next)) found.add(next);
    Object.freeze(object);
  }
}

/** Seals this thread's own built-ins for good. The app's are in a context of their own, and stay as they are. */
export function sealHostRealm(): void {
  const functions = functionPrototypes();
  functions.forEach(disarmConstructor);
  const overridden = [Object, Function, ...ERRORS].flatMap(({ prototype }) => allowOverrides(prototype as object));
  // A method that the app had replaced would be called with the phone's own objects.
  freezeAll([
    ...functions,
    ...iteratorPrototypes(),
    ...overridden,
    ...ERRORS,
    ...VALUES,
    ...COLLECTIONS,
    TextEncoder,
    TextDecoder,
  ]);
}
