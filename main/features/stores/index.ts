import { defineFeature } from '../feature.ts';
import { channel } from './channel.ts';
import { createServices } from './services.ts';
import { executeInApp } from './tools/execute.ts';
import { inspectGlobal, listDebugGlobals } from './tools/globals.ts';
import { reduxDispatch, reduxGetState, writeStorage } from './tools/stores.ts';

export const storesFeature = defineFeature({
  tools: [reduxGetState, reduxDispatch, writeStorage, listDebugGlobals, inspectGlobal, executeInApp],
  create: createServices,
  channel,
});
