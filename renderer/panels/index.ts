import { doctorPanels } from './doctor/index.ts';
import { flowPanels } from './flow/index.ts';
import { inspectPanels } from './inspect/index.ts';
import { networkPanels } from './network/index.ts';
import { terminalPanels } from './terminal/index.ts';
import { livePanel } from './live/live.tsx';
import { logsPanel } from './logs/logs.tsx';
import type { Panel } from './panel.ts';

export const PANELS: readonly Panel[] = [
  livePanel,
  logsPanel,
  ...networkPanels,
  ...inspectPanels,
  ...terminalPanels,
  ...flowPanels,
  ...doctorPanels,
];
