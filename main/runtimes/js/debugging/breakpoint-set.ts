import { isTransient } from '../../../base/errors.ts';
import { ignoring } from '../../../base/faults.ts';
import type { Cdp } from '../cdp.ts';
import { asFrameCode } from './frame-code.ts';
import type { Position } from './scripts.ts';

/** A breakpoint by URL, which is the only kind that keeps its condition on Hermes and that outlives a reload. */
export interface Place extends Position {
  url: string;
  condition?: string;
}

export interface Binding extends Partial<Position> {
  scriptId: string;
}

interface Placed {
  /** It may be left from an earlier session on the same socket. */
  cdp: Cdp;
  id: string;
  bindings: Binding[];
}

const keyOf = ({ url, lineNumber, columnNumber, condition }: Place) =>
  JSON.stringify([url, lineNumber, columnNumber, condition]);

/** The breakpoints that we have set in an app. */
export class BreakpointSet {
  #placed = new Map<string, Placed>();

  get isEmpty(): boolean {
    return this.#placed.size === 0;
  }

  /** Where a breakpoint has bound, oldest first. A failure to bind is no error on Hermes. */
  bindingsOf(place: Place, cdp: Cdp | undefined): Binding[] {
    const placed = this.#placed.get(keyOf(place));
    return placed && placed.cdp === cdp ? placed.bindings : [];
  }

  noteBound(id: string, binding: Binding): void {
    for (const placed of this.#placed.values())
      if (placed.id === id) placed.bindings = [...placed.bindings.slice(-9), binding];
  }

  matches(places: Place[], cdp: Cdp): boolean {
    return places.length === this.#placed.size && places.every((place) => this.#placed.get(keyOf(place))?.cdp === cdp);
  }

  /** Sends all its commands at once. Removals go first, because a place takes only one breakpoint. */
  async replace(places: Place[], cdp: Cdp): Promise<void> {
    const wanted = new Map(places.map((place) => [keyOf(place), place]));
    const removals = [...this.#placed]
      .filter(([key, placed]) => !wanted.has(key) || placed.cdp !== cdp)
      .map(([key, { id }]) => {
        this.#placed.delete(key);
        // A new process refuses, as it has never heard of it.
        return cdp.send('Debugger.removeBreakpoint', { breakpointId: id }).catch(ignoring(isTransient));
      });
    const additions = [...wanted]
      .filter(([key]) => !this.#placed.has(key))
      .map(async ([key, { url, lineNumber, columnNumber, condition }]) => {
        const place = { url, lineNumber, columnNumber, condition: condition && asFrameCode(condition) };
        const { breakpointId: id, locations } = await cdp.send('Debugger.setBreakpointByUrl', place);
        this.#placed.set(key, { cdp, id, bindings: locations });
      });
    await Promise.all([...removals, ...additions]);
  }
}
