import type { Panel } from '../panel.ts';
import { logsPanel } from './logs.tsx';

export const logPanels: Panel[] = [logsPanel];
