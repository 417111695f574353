import { defineFeature } from '../feature.ts';
import { channel } from './channel.ts';
import { createServices } from './services.ts';
import { networkCondition } from './tools/condition.ts';
import { getRequestDetails } from './tools/details.ts';
import { editMocks } from './tools/edit-mocks.ts';
import { clearNetwork, getNetworkRequests, searchNetwork } from './tools/list.ts';
import { networkMock } from './tools/mock.ts';
import { listSecrets, vaultCapture } from './tools/secrets.ts';
import { appRequest, httpRequest, networkReplay } from './tools/send.ts';

export const networkFeature = defineFeature({
  tools: [
    getNetworkRequests,
    searchNetwork,
    clearNetwork,
    getRequestDetails,
    networkMock,
    editMocks,
    networkCondition,
    networkReplay,
    appRequest,
    httpRequest,
    listSecrets,
    vaultCapture,
  ],
  create: createServices,
  channel,
});
