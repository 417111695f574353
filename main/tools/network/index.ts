import type { Tool } from '../../calls/tool.ts';
import { getRequestDetails } from './details.ts';
import { clearNetwork, getNetworkRequests, searchNetwork } from './list.ts';
import { networkCondition, networkMock } from './mock.ts';
import { listSecrets, vaultCapture } from './secrets.ts';
import { appRequest, httpRequest, networkReplay } from './send.ts';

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
