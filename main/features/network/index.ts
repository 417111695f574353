import type { Tool } from '../../calls/tool.ts';
import { getRequestDetails } from './tools/details.ts';
import { clearNetwork, getNetworkRequests, searchNetwork } from './tools/list.ts';
import { networkCondition, networkMock } from './tools/mock.ts';
import { listSecrets, vaultCapture } from './tools/secrets.ts';
import { appRequest, httpRequest, networkReplay } from './tools/send.ts';

export const networkTools: Tool[] = [
  getNetworkRequests,
  searchNetwork,
  clearNetwork,
  getRequestDetails,
  networkMock,
  networkCondition,
  networkReplay,
  appRequest,
  httpRequest,
  listSecrets,
  vaultCapture,
];
