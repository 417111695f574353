import { ArrowDownUp, FlaskConical, KeyRound } from 'lucide-react';
import type { Panel } from '../panel.ts';
import { MockBanner } from './mock-banner.tsx';
import { Mocks } from './mocks.tsx';
import { Requests } from './requests.tsx';
import { Vault } from './vault.tsx';
import './network.css';

export const networkPanels: Panel[] = [
  { id: 'network', title: 'Network', icon: ArrowDownUp, View: Requests },
  { id: 'mocks', title: 'Mocks', icon: FlaskConical, View: Mocks, Banner: MockBanner },
  { id: 'vault', title: 'Vault', icon: KeyRound, View: Vault },
];
