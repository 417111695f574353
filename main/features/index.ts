import type { Tool } from '../calls/tool.ts';
import { actTools } from './screen/index.ts';
import { connectTools } from './connect/index.ts';
import { deviceTools } from './connect/tools/devices.ts';
import { flowTools } from './flows/index.ts';
import { helpTools } from './help/index.ts';
import { inspectTools } from './components/index.ts';
import { logTools } from './logs/index.ts';
import { networkTools } from './network/index.ts';
import { phoneTools } from './connect/tools/virtual-phone.ts';
import { seeTools } from './screen/tools/see.ts';
import { stateTools } from './stores/index.ts';
import { terminalTools } from './terminals/index.ts';

export const TOOLS: readonly Tool[] = [
  ...connectTools,
  ...deviceTools,
  ...phoneTools,
  ...seeTools,
  ...inspectTools,
  ...logTools,
  ...actTools,
  ...flowTools,
  ...stateTools,
  ...networkTools,
  ...terminalTools,
  ...helpTools,
];
