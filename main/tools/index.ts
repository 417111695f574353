import type { Tool } from '../calls/tool.ts';
import { actTools } from './act/index.ts';
import { connectTools } from './connect/index.ts';
import { deviceTools } from './devices/index.ts';
import { flowTools } from './flows/index.ts';
import { helpTools } from './help/index.ts';
import { inspectTools } from './inspect/index.ts';
import { logTools } from './logs/index.ts';
import { networkTools } from './network/index.ts';
import { phoneTools } from './phone/index.ts';
import { seeTools } from './see/index.ts';
import { stateTools } from './state/index.ts';
import { terminalTools } from './terminal/index.ts';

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
