import { defineFeature } from '../feature.ts';
import { channel } from './channel.ts';
import { createServices } from './services.ts';
import { getBundleErrors, getBundleStatus, getRefreshStatus } from './tools/status.ts';

export const buildsFeature = defineFeature({
  tools: [getBundleStatus, getRefreshStatus, getBundleErrors],
  create: createServices,
  channel,
});
