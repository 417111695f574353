import { toolsWith, type CallContext } from '../../calls/tool.ts';
import type { Layers } from '../layers.ts';
import { Network } from './network.ts';

type Needs = Pick<Layers, 'config' | 'vault' | 'timeline' | 'apps'>;

/** Requests, mocks, and credentials that can be used without being read. */
export function createServices(needs: Needs) {
  needs.vault.addFromEnvironment(needs.config.secrets);
  const network = new Network(needs.apps, needs.vault);
  return { ...needs, network, mocks: network.mocks };
}

export type Services = ReturnType<typeof createServices>;
export type ToolContext = CallContext & Services;
export const defineTool = toolsWith<Services>();
