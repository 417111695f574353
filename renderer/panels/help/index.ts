import { Stethoscope } from 'lucide-react';
import type { Panel } from '../panel.ts';
import { Doctor } from './doctor.tsx';
import { toolsPanel } from './tools.tsx';
import { usagePanel } from './usage.tsx';

export const helpPanels: Panel[] = [
  toolsPanel,
  usagePanel,
  { id: 'doctor', title: 'Doctor', icon: Stethoscope, View: Doctor },
];
