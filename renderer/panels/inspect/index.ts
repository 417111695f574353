import type { Panel } from '../panel.ts';
import './inspect.css';
import { inspectorPanel } from './inspector.tsx';
import { statePanel } from './state.tsx';

export const inspectPanels: Panel[] = [inspectorPanel, statePanel];
