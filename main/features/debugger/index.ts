import { defineFeature } from '../feature.ts';
import { createServices } from './services.ts';
import { breakpoint } from './tools/breakpoint.ts';
import { editCoverage } from './tools/edit-coverage.ts';
import { logpoint } from './tools/logpoint.ts';
import { profileCpu } from './tools/profile-cpu.ts';

export const debuggerFeature = defineFeature({
  tools: [logpoint, breakpoint, editCoverage, profileCpu],
  create: createServices,
});
