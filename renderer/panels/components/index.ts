import type { Panel } from '../panel.ts';
import './components.css';
import { inspectorPanel } from './inspector.tsx';
import { statePanel } from '../stores/state.tsx';

export const inspectPanels: Panel[] = [inspectorPanel, statePanel];
