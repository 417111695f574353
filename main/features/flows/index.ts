import { defineFeature } from '../feature.ts';
import { channel } from './channel.ts';
import { createServices } from './services.ts';
import { checkAccessibility, profileRenders, sweepFaults } from './tools/investigate.ts';
import { runFlow } from './tools/run-flow.ts';
import { saveFlow } from './tools/save-flow.ts';

export const flowsFeature = defineFeature({
  tools: [runFlow, saveFlow, sweepFaults, profileRenders, checkAccessibility],
  create: createServices,
  channel,
});
