import { toolsWith, type CallContext } from '../../calls/tool.ts';
import type { Layers } from '../layers.ts';
import { watchRoutes } from '../../apps/screen/routes.ts';
import { Images } from '../../imaging/images.ts';

type Needs = Pick<Layers, 'vault' | 'timeline' | 'runtimes' | 'apps' | 'ocr'>;

/** Seeing and driving an app: its screen, pictures of it, touches, typing and routes. */
export function createServices(needs: Needs) {
  const { runtimes, timeline, ...handed } = needs;
  watchRoutes(runtimes, timeline);
  return { ...handed, timeline, images: new Images() };
}

export type Services = ReturnType<typeof createServices>;
export type ToolContext = CallContext & Services;
export const defineTool = toolsWith<Services>();
