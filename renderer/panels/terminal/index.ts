import type { Panel } from '../panel.ts';

export const terminalPanels: Panel[] = [];
