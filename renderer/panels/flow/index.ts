import type { Panel } from '../panel.ts';

export const flowPanels: Panel[] = [];
