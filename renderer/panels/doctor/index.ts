import type { Panel } from '../panel.ts';

export const doctorPanels: Panel[] = [];
