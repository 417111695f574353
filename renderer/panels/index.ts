import { doctorPanels } from './doctor/index.ts';
import { flowPanels } from './flow/index.ts';
import { inspectPanels } from './inspect/index.ts';
import { networkPanels } from './network/index.ts';
import { terminalPanels } from './terminal/index.ts';
import { livePanel } from './live/live.tsx';
import { logsPanel } from './logs/logs.tsx';
import type { Panel } from './panel.ts';
import { toolsPanel } from './tools/tools.tsx';
import { usagePanel } from './usage/usage.tsx';

export const PANELS: readonly Panel[] = [
  livePanel,
  logsPanel,
  ...networkPanels,
  ...inspectPanels,
  ...terminalPanels,
  ...flowPanels,
  toolsPanel,
  usagePanel,
  ...doctorPanels,
];
