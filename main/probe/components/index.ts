import type { InspectApi } from '../../../shared/probe/inspect.ts';
import type { ProbeContext } from '../context.ts';
import { createComponents } from './components.ts';
import { watchFatalErrors } from '../logs/fatal-errors.ts';
import { watchHotUpdates } from '../builds/hot-updates.ts';
import { createLogBox } from '../logs/logbox.ts';
import { createNavigation } from '../screen/navigation.ts';
import { Sites } from './sites.ts';
import { createState } from '../stores/state.ts';

export function createInspect(context: ProbeContext): InspectApi {
  const sites = new Sites(context.react);
  return {
    ...createComponents(context, sites),
    ...watchHotUpdates(context, (files) => sites.willReplace(files)),
    ...createState(context),
    ...createNavigation(context),
    ...createLogBox(context),
    ...watchFatalErrors(context),
  };
}
