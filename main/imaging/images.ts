import { LRUCache } from 'lru-cache';
import type { Picture } from './picture.ts';

export interface StoredImage {
  id: string;
  seq: number;
  time: number;
  /** The tool that took it. */
  source: string;
  device: string;
  picture: Picture;
  /** Set on the frames of a burst. */
  group?: { id: string; frame: number };
}

const MAX_IMAGES = 50;

/** The newest pictures that tools took. They stay in memory, because a screen can show anything. */
export class Images {
  readonly #kept = new LRUCache<string, StoredImage>({ max: MAX_IMAGES });
  #added = 0;
  #groups = 0;

  /** Oldest first. */
  get all(): StoredImage[] {
    return [...this.#kept.values()].reverse();
  }

  add(image: Pick<StoredImage, 'source' | 'device' | 'picture' | 'group'>): StoredImage {
    const seq = ++this.#added;
    const stored = { ...image, id: `i${seq}`, seq, time: Date.now() };
    this.#kept.set(stored.id, stored);
    return stored;
  }

  /** Returns the group's id. */
  addBurst(source: string, device: string, pictures: Picture[]): string {
    const id = `g${++this.#groups}`;
    pictures.forEach((picture, frame) => this.add({ source, device, picture, group: { id, frame } }));
    return id;
  }
}
