import { defineFeature } from '../feature.ts';
import { channel } from './channel.ts';
import { createServices } from './services.ts';
import { inspectAtPoint, inspectComponent, measure } from './tools/elements.ts';
import { findComponents, getComponentTree, getScreenLayout } from './tools/trees.ts';

export const componentsFeature = defineFeature({
  tools: [getScreenLayout, getComponentTree, findComponents, inspectComponent, inspectAtPoint, measure],
  create: createServices,
  channel,
});
