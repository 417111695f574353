import { z } from 'zod';

export const MAX_WAIT_MS = 600_000;
/** The most that any size argument, or `verbose`, can ask for. */
export const MAX_REQUESTED_CHARS = 1_000_000;

export const device = z.string().optional().describe('App id or device name; default: your app');
export const ref = z.string().optional().describe('Element ref, e.g. e7');
export const index = z.int().min(0).optional().describe('Zero-based, among several matches');
export const port = z.int().min(1).max(65_535);
export const milliseconds = z.number().min(0).max(MAX_WAIT_MS);
export const size = z.int().min(1).max(MAX_REQUESTED_CHARS);
export const verbose = z.boolean().default(false).describe('Lift size cuts');
export const epoch = z
  .union([z.int().min(1), z.enum(['current', 'all'])])
  .optional()
  .describe('App run; default all');
