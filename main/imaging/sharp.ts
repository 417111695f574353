import type sharp from 'sharp';

export type Sharp = typeof sharp;

/** sharp costs start-up time and memory, so it loads on first use. */
export const loadSharp = async (): Promise<Sharp> => (await import('sharp')).default;
