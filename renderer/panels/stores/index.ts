import type { Panel } from '../panel.ts';
import { statePanel } from './state.tsx';

export const storePanels: Panel[] = [statePanel];
