import { Workflow } from 'lucide-react';
import type { Panel } from '../panel.ts';
import { Flows } from './flows.tsx';

export const flowPanels: Panel[] = [{ id: 'flows', title: 'Flows', icon: Workflow, View: Flows }];
