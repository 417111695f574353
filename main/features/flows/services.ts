import { toolsWith, type CallContext } from '../../calls/tool.ts';
import type { Layers } from '../layers.ts';
import type { Traces } from '../live/traces.ts';
import type { Crashes } from '../logs/crashes.ts';
import type { Mocks } from '../network/mocks.ts';
import type { Network } from '../network/network.ts';
import { FlowReports } from './reports.ts';

type Needs = Pick<Layers, 'config' | 'vault' | 'timeline' | 'apps' | 'registry'> & {
  crashes: Crashes;
  mocks: Mocks;
  network: Network;
  traces: Traces;
};

/** Flows: running, recording and investigating them. */
export function createServices(needs: Needs) {
  return { ...needs, flowReports: new FlowReports().setMaxListeners(0) };
}

export type Services = ReturnType<typeof createServices>;
export type ToolContext = CallContext & Services;
export const defineTool = toolsWith<Services>();
