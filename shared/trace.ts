import type { AppSummary } from './apps.ts';
import type { Still } from './film.ts';
import type { Entry } from './timeline/entry.ts';
import type { ResultImage } from './tools.ts';

export const TRACE_EXTENSION = '.appglass';
/** Names a trace file to show: in the dashboard's query, and as an option of the desktop app. */
export const TRACE_PARAMETER = 'trace';
export const TRACE_FORMAT = 'appglass-trace';
export const TRACE_VERSION = 1;
export const MAX_TRACE_BYTES = 300_000_000;

/** A stretch of the timeline with its pictures: the content of a trace file, as JSON. */
export interface Trace {
  format: typeof TRACE_FORMAT;
  version: number;
  title: string;
  createdAt: number;
  /** The version of Appglass that wrote it. */
  writtenBy: string;
  apps: AppSummary[];
  entries: Entry[];
  stills: Still[];
  /** Of stills and of call results, by id. */
  images: Record<string, ResultImage>;
}
