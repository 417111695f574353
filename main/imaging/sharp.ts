import type sharp from 'sharp';

export type Sharp = typeof sharp;

/** sharp costs start-up time and memory, so it loads on first use. */
export async function loadSharp(): Promise<Sharp> {
  const { default: loaded } = await import('sharp');
  // No two captures are the same, so libvips's cache of operations would only keep their pixels alive.
  loaded.cache(false);
  // With glibc it defaults to one thread. A second makes a screenshot a third quicker.
  loaded.concurrency(Math.max(loaded.concurrency(), 2));
  return loaded;
}
