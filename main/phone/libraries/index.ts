import type { Widget } from '../ui/view.ts';
import { CORE_WIDGETS } from '../ui/widgets/index.ts';
import { asyncStorage } from './async-storage.ts';
import type { Library } from './library.ts';
import { netInfo } from './net-info.ts';
import { safeArea } from './safe-area.ts';
import { screens } from './screens.ts';
import { tabs } from './tabs.ts';

export const LIBRARIES: readonly Library[] = [safeArea, screens, tabs, asyncStorage, netInfo];

export const WIDGETS = LIBRARIES.reduce<Record<string, Widget>>(
  (all, { widgets }) => ({ ...all, ...widgets }),
  CORE_WIDGETS,
);
