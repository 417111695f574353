import type { Tool } from '../../calls/tool.ts';
import { clearNetwork, getNetworkRequests, searchNetwork } from './list.ts';
import { networkCondition, networkMock } from './mock.ts';

export const networkTools: Tool[] = [getNetworkRequests, searchNetwork, clearNetwork, networkMock, networkCondition];
