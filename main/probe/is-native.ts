const { toString } = Function.prototype;

/** Whether a value is the JavaScript engine's or the host's own function of that name, and not a stand-in for it. */
export const isNative = (value: unknown, name: string): boolean =>
  typeof value === 'function' && value.name === name && /\{\s*\[native code\]\s*\}\s*$/.test(toString.call(value));
