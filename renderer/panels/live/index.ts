import type { Panel } from '../panel.ts';
import { livePanel } from './live.tsx';

export const livePanels: Panel[] = [livePanel];
