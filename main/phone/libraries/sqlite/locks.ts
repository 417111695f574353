/** SQLite's locks on a database file, weakest first. */
export const LOCK = { none: 0, shared: 1, reserved: 2, pending: 3, exclusive: 4 };

/** The locks that the app's connections hold on one file. They all share a thread, so no lock of the host is needed. */
export class FileLocks {
  readonly #levels = new Map<object, number>();
  /** By slot of the write-ahead log's index: each holder, and whether it holds the slot alone. */
  readonly #slots = new Map<number, Map<object, boolean>>();

  get isReserved(): boolean {
    return [...this.#levels.values()].some((level) => level >= LOCK.reserved);
  }

  raise(holder: object, level: number): boolean {
    if (level <= (this.#levels.get(holder) ?? LOCK.none)) return true;
    const conflict = level === LOCK.shared ? LOCK.pending : level === LOCK.reserved ? LOCK.reserved : LOCK.shared;
    if ([...this.#levels].some(([other, held]) => other !== holder && held >= conflict)) return false;
    this.#levels.set(holder, level);
    return true;
  }

  lower(holder: object, level: number): void {
    if (level === LOCK.none) this.#levels.delete(holder);
    else if (level < (this.#levels.get(holder) ?? LOCK.none)) this.#levels.set(holder, level);
  }

  takeSlots(holder: object, first: number, count: number, alone: boolean): boolean {
    const slots = this.#range(first, count);
    const isFree = slots.every((slot) =>
      [...slot].every(([other, heldAlone]) => other === holder || !(alone || heldAlone)),
    );
    if (isFree) for (const slot of slots) slot.set(holder, alone);
    return isFree;
  }

  releaseSlots(holder: object, first: number, count: number): void {
    for (const slot of this.#range(first, count)) slot.delete(holder);
  }

  #range(first: number, count: number): Map<object, boolean>[] {
    return Array.from({ length: count }, (_, offset) => {
      const slot = this.#slots.get(first + offset) ?? new Map<object, boolean>();
      this.#slots.set(first + offset, slot);
      return slot;
    });
  }
}
