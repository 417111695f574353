import { doctorPanels } from './help/index.ts';
import { flowPanels } from './flows/index.ts';
import { inspectPanels } from './components/index.ts';
import { networkPanels } from './network/index.ts';
import { terminalPanels } from './terminals/index.ts';
import { livePanel } from './live/live.tsx';
import { logsPanel } from './logs/logs.tsx';
import type { Panel } from './panel.ts';
import { toolsPanel } from './help/tools.tsx';
import { usagePanel } from './help/usage.tsx';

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
