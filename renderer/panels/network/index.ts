import type { Panel } from '../panel.ts';

export const networkPanels: Panel[] = [];
