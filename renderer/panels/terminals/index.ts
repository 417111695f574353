import { SquareTerminal } from 'lucide-react';
import type { Panel } from '../panel.ts';
import { RunningCount, Terminals } from './terminals.tsx';

export const terminalPanels: Panel[] = [
  { id: 'terminals', title: 'Terminals', icon: SquareTerminal, View: Terminals, Badge: RunningCount },
];
