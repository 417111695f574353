import { loadImage, type Image } from '@napi-rs/canvas';
import type { Size } from '../../../shared/geometry.ts';

/** Decoded pixels that one run keeps. The least recently drawn go first, and load again when next drawn. */
const KEPT_PIXELS = 40_000_000;

/** The images of one run, by URI. */
export class Images {
  /** The URI of each image that the app holds as a shared object, by that object's id. */
  readonly shared = new Map<number, string>();
  readonly #loads = new Map<string, Promise<Size>>();
  readonly #decoded = new Map<string, Image>();
  readonly #evicted = new Set<string>();
  #pixels = 0;

  constructor(private readonly read: (uri: string) => Promise<Buffer>) {}

  get(uri: string): Image | undefined {
    const image = this.#decoded.get(uri);
    if (image && this.#decoded.delete(uri)) this.#decoded.set(uri, image);
    // If it fails now, it stays undrawn, as it would had it failed at first.
    if (this.#evicted.delete(uri)) this.size(uri).catch(() => {});
    return image;
  }

  /** Loads an image, unless it is here. */
  size(uri: string): Promise<Size> {
    const load = this.#loads.get(uri) ?? this.#load(uri);
    this.#loads.set(uri, load);
    return load;
  }

  async #load(uri: string): Promise<Size> {
    try {
      const image = await loadImage(await this.read(uri));
      const { width, height } = image;
      this.#pixels += width * height;
      for (const [oldest, { width: across, height: down }] of this.#decoded) {
        if (this.#pixels <= KEPT_PIXELS) break;
        this.#pixels -= across * down;
        this.#decoded.delete(oldest);
        this.#loads.delete(oldest);
        this.#evicted.add(oldest);
      }
      this.#decoded.set(uri, image);
      return { width, height };
    } catch (error) {
      this.#loads.delete(uri);
      throw error;
    }
  }
}
