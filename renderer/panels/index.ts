import type { ComponentType } from 'react';
import { buildBanners } from './builds/index.ts';
import { componentPanels } from './components/index.ts';
import { flowPanels } from './flows/index.ts';
import { helpPanels } from './help/index.ts';
import { livePanels } from './live/index.ts';
import { logPanels } from './logs/index.ts';
import { networkPanels } from './network/index.ts';
import type { Panel } from './panel.ts';
import { storePanels } from './stores/index.ts';
import { terminalPanels } from './terminals/index.ts';

/** In the order of the sidebar. */
export const PANELS: readonly Panel[] = [
  ...livePanels,
  ...logPanels,
  ...networkPanels,
  ...componentPanels,
  ...storePanels,
  ...terminalPanels,
  ...flowPanels,
  ...helpPanels,
];

/** The strips above every panel. */
export const BANNERS: readonly ComponentType[] = [...PANELS.flatMap(({ Banner }) => Banner ?? []), ...buildBanners];
