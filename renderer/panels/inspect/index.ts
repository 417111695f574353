import type { Panel } from '../panel.ts';

export const inspectPanels: Panel[] = [];
