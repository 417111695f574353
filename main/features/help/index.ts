import { defineFeature } from '../feature.ts';
import { channel } from './channel.ts';
import { createServices } from './services.ts';
import { deleteAccount, sendFeedback } from './tools/account.ts';
import { getUsageGuide } from './tools/guide.ts';
import { moreTools } from './tools/more-tools.ts';

export const helpFeature = defineFeature({
  tools: [getUsageGuide, moreTools, deleteAccount, sendFeedback],
  create: createServices,
  channel,
});
