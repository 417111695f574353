import { defineFeature } from '../feature.ts';
import { channel } from './channel.ts';
import { createServices } from './services.ts';

export const liveFeature = defineFeature({
  tools: [],
  create: createServices,
  channel,
});
