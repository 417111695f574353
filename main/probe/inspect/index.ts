import type { InspectApi } from '../../../shared/probe/inspect.ts';
import type { ProbeContext } from '../context.ts';
import { createLogBox } from './logbox.ts';
import { createNavigation } from './navigation.ts';
import { createState } from './state.ts';

export function createInspect(context: ProbeContext): InspectApi {
  return { ...createState(context), ...createNavigation(context), ...createLogBox(context) };
}
