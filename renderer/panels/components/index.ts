import type { Panel } from '../panel.ts';
import { inspectorPanel } from './inspector.tsx';
import './components.css';

export const componentPanels: Panel[] = [inspectorPanel];
