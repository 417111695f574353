import type { NetworkApi } from '../../../shared/probe/network.ts';
import type { ProbeContext } from '../context.ts';
import { watchPendingRequests } from './pending.ts';

export function createNetwork(context: ProbeContext): NetworkApi {
  watchPendingRequests(context);
  return {};
}
