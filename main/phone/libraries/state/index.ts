import type { Library } from '../library.ts';
import { expoApplication, reactNativeConfig } from './app.ts';
import { communityClipboard, expoClipboard } from './clipboard.ts';
import { expoCrypto, getRandomValues } from './crypto.ts';
import { deviceInfo, expoDevice, expoNetwork } from './device.ts';
import { reactNativeFs } from './fs.ts';
import { expoSecureStore, keychain } from './keychain.ts';
import { expoLocalization, localize } from './locale.ts';
import { expoLocation } from './location.ts';
import { permissions } from './permissions.ts';
import { expoDocumentPicker, expoImagePicker, imagePicker } from './pickers.ts';
import { edgeToEdge, expoKeepAwake, expoSplashScreen, expoSystemUi } from './system-bars.ts';

/** The libraries that only answer from the phone's own state. */
export const STATE_LIBRARIES: readonly Library[] = [
  expoApplication,
  reactNativeConfig,
  communityClipboard,
  deviceInfo,
  edgeToEdge,
  expoClipboard,
  expoCrypto,
  expoDevice,
  expoDocumentPicker,
  expoImagePicker,
  expoKeepAwake,
  expoLocalization,
  expoLocation,
  expoNetwork,
  expoSecureStore,
  expoSplashScreen,
  expoSystemUi,
  getRandomValues,
  imagePicker,
  keychain,
  localize,
  permissions,
  reactNativeFs,
];
