import { expoViews } from '../expo/views.ts';
import type { Widget } from '../ui/view.ts';
import { CORE_WIDGETS } from '../ui/widgets/index.ts';
import { reanimated } from '../worklets/reanimated.ts';
import { worklets } from '../worklets/worklets.ts';
import { asyncStorage } from './async-storage.ts';
import { gestureHandler } from './gestures/module.ts';
import type { Library } from './library.ts';
import { netInfo } from './net-info.ts';
import { pager } from './pager.ts';
import { safeArea } from './safe-area.ts';
import { screens } from './screens.ts';
import { svg } from './svg.ts';
import { tabs } from './tabs.ts';

export const LIBRARIES: readonly Library[] = [
  safeArea,
  screens,
  tabs,
  pager,
  asyncStorage,
  netInfo,
  svg,
  gestureHandler,
  worklets,
  reanimated,
  expoViews,
];

export const WIDGETS = LIBRARIES.reduce<Record<string, Widget>>(
  (all, { widgets }) => ({ ...all, ...widgets }),
  CORE_WIDGETS,
);
