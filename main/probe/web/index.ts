import type { ScreenApi } from '../../../shared/probe/screen.ts';
import type { ProbeContext } from '../context.ts';

/** What a web page does differently from a native screen. */
export function createWebScreen(_context: ProbeContext): Partial<ScreenApi> {
  return {};
}
