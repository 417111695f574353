export interface RingLimits {
  count: number;
  bytes: number;
}

/** The newest items by id, capped by count and by size. */
export class Ring<Item extends { id: string }> {
  readonly #slots = new Map<string, { item: Item; bytes: number }>();
  #bytes = 0;

  constructor(
    private readonly limits: RingLimits,
    private readonly onEvict: (item: Item) => void,
  ) {}

  /** Adds an item, or replaces it in its place. */
  put(item: Item, bytes: number): void {
    this.#bytes += bytes - (this.#slots.get(item.id)?.bytes ?? 0);
    this.#slots.set(item.id, { item, bytes });
    for (const [id, oldest] of this.#slots) {
      if (this.#slots.size === 1 || (this.#slots.size <= this.limits.count && this.#bytes <= this.limits.bytes)) return;
      this.#slots.delete(id);
      this.#bytes -= oldest.bytes;
      this.onEvict(oldest.item);
    }
  }

  get(id: string): Item | undefined {
    return this.#slots.get(id)?.item;
  }

  items(): Item[] {
    return Array.from(this.#slots.values(), ({ item }) => item);
  }
}
