import { LRUCache } from 'lru-cache';
import { ToolError } from '../../base/errors.ts';
import type { App } from '../app.ts';

interface RefTarget {
  app: App;
  epoch: number;
  key: string;
}

const MAX_REFS = 50_000;

export const staleRef = (message: string): ToolError =>
  new ToolError('stale_ref', message, { hint: 'Read the screen again with get_screen_state and use a ref from it.' });

/**
 * Short names for elements. An element keeps its ref while it is mounted and stands for the same thing, and a ref is
 * never given to another.
 */
export class Refs {
  readonly #targets = new Map<string, RefTarget>();
  readonly #byElement = new LRUCache<string, string>({ max: MAX_REFS, dispose: (ref) => this.#targets.delete(ref) });
  readonly #identities = new LRUCache<string, string>({ max: MAX_REFS });
  #issued = 0;

  /** Without an `identity`, it is that of the view when the screen was last read. A component's key is `VIEW@NAME`. */
  of(app: App, key: string, identity?: string): string {
    const epoch = app.runtime?.epoch ?? 0;
    const view = `${app.id} ${epoch} ${key.split('@')[0]}`;
    if (identity) this.#identities.set(view, identity);
    const element = `${app.id} ${epoch} ${key} ${identity ?? this.#identities.get(view) ?? ''}`;
    const known = this.#byElement.get(element);
    if (known) return known;
    const ref = `e${++this.#issued}`;
    this.#byElement.set(element, ref);
    this.#targets.set(ref, { app, epoch, key });
    return ref;
  }

  lookup(ref: string): RefTarget {
    const target = this.#targets.get(ref.trim());
    if (!target) throw staleRef(`There is no element ${ref}.`);
    if (target.epoch !== (target.app.runtime?.epoch ?? 0)) throw staleRef(`${ref} is from before the app reloaded.`);
    return target;
  }
}
