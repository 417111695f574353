import type { InspectApi } from '../../../shared/probe/inspect.ts';
import type { ProbeContext } from '../context.ts';

export function createInspect(_context: ProbeContext): InspectApi {
  return {};
}
