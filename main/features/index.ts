import type { Tool } from '../calls/tool.ts';
import { buildsFeature } from './builds/index.ts';
import { componentsFeature } from './components/index.ts';
import { connectFeature } from './connect/index.ts';
import { debuggerFeature } from './debugger/index.ts';
import { flowsFeature } from './flows/index.ts';
import { helpFeature } from './help/index.ts';
import { liveFeature } from './live/index.ts';
import { logsFeature } from './logs/index.ts';
import { networkFeature } from './network/index.ts';
import { screenFeature } from './screen/index.ts';
import { storesFeature } from './stores/index.ts';
import { terminalsFeature } from './terminals/index.ts';

/** In the order that an agent is shown them. */
export const TOOLS: readonly Tool[] = [
  connectFeature,
  screenFeature,
  buildsFeature,
  componentsFeature,
  logsFeature,
  flowsFeature,
  storesFeature,
  debuggerFeature,
  networkFeature,
  terminalsFeature,
  helpFeature,
  liveFeature,
].flatMap(({ tools }): readonly Tool[] => tools);
