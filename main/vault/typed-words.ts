import type { EventEmitter } from 'node:events';
import { mask } from './markers.ts';
import { standsAlone, type Span } from './matcher.ts';

/**
 * The passwords that were typed during one call. An ordinary word is not masked in other text, but in the arguments
 * that had it typed it can only be the password.
 */
export class TypedWords implements Disposable {
  readonly #handles = new Map<string, string>();

  constructor(private readonly vault: EventEmitter) {
    vault.on('typed', this.#onTyped);
  }

  mask(text: string): string {
    const spans: Span[] = [];
    for (const [value, handle] of this.#handles)
      for (let start = text.indexOf(value); start >= 0; start = text.indexOf(value, start + 1))
        if (standsAlone(text, start, start + value.length)) spans.push({ start, end: start + value.length, handle });
    return mask(text, spans);
  }

  [Symbol.dispose](): void {
    this.vault.off('typed', this.#onTyped);
  }

  #onTyped = (value: string, handle: string): void => void this.#handles.set(value, handle);
}
