import { EXPO_LIBRARIES } from '../expo/modules.ts';
import { reanimated } from '../worklets/reanimated.ts';
import { worklets, workletsOfReanimated3 } from '../worklets/worklets.ts';
import { asyncStorage } from './async-storage.ts';
import { dateTimePicker } from './controls/date-time-picker.ts';
import { expoUiPicker } from './controls/expo-ui-picker.ts';
import { picker } from './controls/picker.ts';
import { slider } from './controls/slider.ts';
import { blur } from './drawing/blur.ts';
import { gradientLibraries } from './drawing/gradients.ts';
import { imageLibraries } from './drawing/images.ts';
import { maskedView } from './drawing/masked-view.ts';
import { flashList } from './flash-list.ts';
import { fontLibraries } from './fonts.ts';
import { gestureHandler } from './gestures/module.ts';
import { keyboardController } from './keyboard-controller.ts';
import type { Library } from './library.ts';
import { materialSymbols } from './material-symbols.ts';
import { mmkv3, mmkv4 } from './mmkv.ts';
import { netInfo } from './net-info.ts';
import { nitro } from './nitro.ts';
import { pager } from './pager.ts';
import { HARDWARE_LIBRARIES } from './partial/hardware.ts';
import { NOTIFICATION_LIBRARIES } from './partial/notifications.ts';
import { PLAYER_LIBRARIES } from './partial/players.ts';
import { SERVICE_LIBRARIES } from './partial/services.ts';
import { safeArea } from './safe-area.ts';
import { screens } from './screens.ts';
import { STATE_LIBRARIES } from './state/index.ts';
import { skia } from './skia/skia.ts';
import { expoSqlite } from './sqlite/expo-sqlite.ts';
import { svg } from './svg.ts';
import { tabs } from './tabs.ts';
import { unistyles } from './unistyles/unistyles.ts';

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
  flashList,
  asyncStorage,
  netInfo,
  svg,
  gestureHandler,
  workletsOfReanimated3,
  worklets,
  reanimated,
  nitro,
  mmkv3,
  mmkv4,
  expoSqlite,
  keyboardController,
  ...fontLibraries,
  materialSymbols,
  ...imageLibraries,
  ...gradientLibraries,
  blur,
  maskedView,
  slider,
  picker,
  expoUiPicker,
  dateTimePicker,
  skia,
  unistyles,
];
