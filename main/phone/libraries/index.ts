import { EXPO_LIBRARIES } from '../expo/modules.ts';
import { expoImage, expoLinearGradient } from '../expo/views.ts';
import { reanimated } from '../worklets/reanimated.ts';
import { worklets } from '../worklets/worklets.ts';
import { asyncStorage } from './async-storage.ts';
import { gestureHandler } from './gestures/module.ts';
import type { Library } from './library.ts';
import { netInfo } from './net-info.ts';
import { pager } from './pager.ts';
import { HARDWARE_LIBRARIES } from './partial/hardware.ts';
import { NOTIFICATION_LIBRARIES } from './partial/notifications.ts';
import { PLAYER_LIBRARIES } from './partial/players.ts';
import { SERVICE_LIBRARIES } from './partial/services.ts';
import { safeArea } from './safe-area.ts';
import { screens } from './screens.ts';
import { STATE_LIBRARIES } from './state/index.ts';
import { svg } from './svg.ts';
import { tabs } from './tabs.ts';

export const LIBRARIES: readonly Library[] = [
  ...EXPO_LIBRARIES,
  ...STATE_LIBRARIES,
  ...HARDWARE_LIBRARIES,
  ...NOTIFICATION_LIBRARIES,
  ...PLAYER_LIBRARIES,
  ...SERVICE_LIBRARIES,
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
  expoImage,
  expoLinearGradient,
];
