import { Stethoscope } from 'lucide-react';
import type { Panel } from '../panel.ts';
import { Doctor } from './doctor.tsx';

export const doctorPanels: Panel[] = [{ id: 'doctor', title: 'Doctor', icon: Stethoscope, View: Doctor }];
