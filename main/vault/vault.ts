import { ToolError } from '../base/errors.ts';

/** Knows the credentials of this session, and replaces each with its handle wherever text leaves the engine. */
export class Vault {
  readonly #handles = new Map<string, string>();

  constructor(private readonly enabled: boolean) {}

  /** Masks `value` from now on. */
  protect(handle: string, value: string): void {
    this.#handles.set(value, handle);
  }

  /** Takes in what is about to be typed into a password field. */
  learnPassword(value: string): void {
    if (!this.#handles.has(value)) this.protect(`password-${this.#handles.size}`, value);
  }

  /** The value of a secret that may be typed into an app. */
  valueToType(handle: string): string {
    const [value] = [...this.#handles].find(([, known]) => known === handle && !known.startsWith('appglass-')) ?? [];
    if (value === undefined)
      throw new ToolError('unknown_secret', `There is no secret named ${handle}.`, {
        hint: 'list_secrets names them.',
      });
    return value;
  }

  redact(text: string): string {
    if (!this.enabled) return text;
    let redacted = text;
    for (const [value, handle] of this.#handles) redacted = redacted.replaceAll(value, `[secret:${handle}]`);
    return redacted;
  }

  /** A copy of JSON data with every string redacted. */
  redactData<T>(data: T): T {
    if (typeof data === 'string') return this.redact(data) as T;
    if (Array.isArray(data)) return data.map((item: unknown) => this.redactData(item)) as T;
    if (typeof data !== 'object' || data === null) return data;
    return Object.fromEntries(Object.entries(data).map(([key, value]) => [key, this.redactData(value)])) as T;
  }
}
