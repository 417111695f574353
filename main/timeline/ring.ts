export interface RingLimits {
  count: number;
  bytes: number;
}

interface Slot<Item> {
  item: Item;
  bytes: number;
  older?: Slot<Item>;
  newer?: Slot<Item>;
}

/** The newest items by id, capped by count and by size. */
export class Ring<Item extends { id: string }> {
  readonly #slots = new Map<string, Slot<Item>>();
  #oldest?: Slot<Item>;
  #newest?: Slot<Item>;
  #bytes = 0;

  constructor(
    private readonly limits: RingLimits,
    private readonly onEvict: (item: Item) => void,
  ) {}

  /** Adds an item, or replaces it in its place. */
  put(item: Item, bytes: number): void {
    const slot = this.#slots.get(item.id) ?? this.#append(item);
    this.#bytes += bytes - slot.bytes;
    Object.assign(slot, { item, bytes });
    while (this.#oldest?.newer && (this.#slots.size > this.limits.count || this.#bytes > this.limits.bytes)) {
      const evicted = this.#oldest;
      this.#oldest = this.#oldest.newer;
      this.#oldest.older = undefined;
      this.#slots.delete(evicted.item.id);
      this.#bytes -= evicted.bytes;
      this.onEvict(evicted.item);
    }
  }

  get(id: string): Item | undefined {
    return this.#slots.get(id)?.item;
  }

  /** Oldest first, from just after the newest item that is not `isRecent`. Older ones cost nothing. */
  items(isRecent: (item: Item) => boolean = () => true): Item[] {
    const items: Item[] = [];
    for (let slot = this.#newest; slot && isRecent(slot.item); slot = slot.older) items.push(slot.item);
    return items.reverse();
  }

  #append(item: Item): Slot<Item> {
    const slot = { item, bytes: 0, older: this.#newest };
    if (this.#newest) this.#newest.newer = slot;
    this.#newest = slot;
    this.#oldest ??= slot;
    this.#slots.set(item.id, slot);
    return slot;
  }
}
