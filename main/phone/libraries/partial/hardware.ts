import { asyncMethods, noop, oldStyleConstants } from '../../modules/host.ts';
import type { Run } from '../../run/run.ts';
import { hybrid } from '../nitro.ts';
import { androidFolders } from '../state/fs.ts';
import { askExpoPermission, expoPermission, expoPermissionMethods } from '../state/permissions.ts';
import { watch } from '../state/watch.ts';
import { acknowledging, partial } from './partial.ts';

// The phone has no camera, microphone, fingerprint reader or browser. It does ask for their permissions.

const [CAMERA, MICROPHONE] = ['CAMERA', 'RECORD_AUDIO'];
/** Expo's numbers for the quarter turns. */
const ORIENTATIONS = [1, 4, 2, 3];

const expoCamera = partial('expo-camera', {
  expoModules: (run) => ({
    ExpoCamera: {
      ...expoPermissionMethods(run, 'Camera', [CAMERA]),
      ...expoPermissionMethods(run, 'Microphone', [MICROPHONE]),
    },
  }),
});

const contacts = partial('expo-contacts', {
  expoModules(run) {
    const module = () => expoPermissionMethods(run, '', ['READ_CONTACTS', 'WRITE_CONTACTS']);
    return { ExpoContacts: module(), ExpoContactsNext: module() };
  },
});

const mediaLibrary = partial('expo-media-library', {
  expoModules(run) {
    const module = () => expoPermissionMethods(run, '', ['READ_MEDIA_IMAGES', 'READ_MEDIA_VIDEO']);
    return { ExpoMediaLibrary: module(), ExpoMediaLibraryNext: module() };
  },
});

const statusOf = (run: Run, permission: string, granted: string) =>
  ({ granted, denied: 'denied' })[expoPermission(run, [permission]).status] ?? 'not-determined';

const visionCamera4 = partial(
  'react-native-vision-camera',
  {
    modules(run) {
      const request = (permission: string) => async () => (await askExpoPermission(run, [permission])).status;
      return {
        CameraDevices: oldStyleConstants(run.js, { availableCameraDevices: [], userPreferredCameraDevice: null }),
        CameraView: {
          getCameraPermissionStatus: () => statusOf(run, CAMERA, 'granted'),
          getMicrophonePermissionStatus: () => statusOf(run, MICROPHONE, 'granted'),
          getLocationPermissionStatus: () => statusOf(run, 'ACCESS_FINE_LOCATION', 'granted'),
          ...asyncMethods(run.js, {
            requestCameraPermission: request(CAMERA),
            requestMicrophonePermission: request(MICROPHONE),
          }),
        },
      };
    },
  },
  '4',
);

const visionCamera5 = partial(
  'react-native-vision-camera',
  {
    modules(run) {
      const { js } = run;
      const request = (permission: string) => () =>
        js.promise(async () => (await askExpoPermission(run, [permission])).granted);
      const devices = hybrid('CameraDeviceFactory', {
        cameraDevices: js.copy([]),
        getDefaultCamera: noop,
        addOnCameraDevicesChangedListener: () => ({ remove: noop }),
      });
      run.hybridObjects.set('CameraFactory', () =>
        hybrid('CameraFactory', {
          get cameraPermissionStatus() {
            return statusOf(run, CAMERA, 'authorized');
          },
          get microphonePermissionStatus() {
            return statusOf(run, MICROPHONE, 'authorized');
          },
          requestCameraPermission: request(CAMERA),
          requestMicrophonePermission: request(MICROPHONE),
          createDeviceFactory: () => js.promise(() => devices),
        }),
      );
      return {};
    },
  },
  '>=5',
);

const localAuthentication = partial('expo-local-authentication', {
  expoModules: ({ js }) => ({
    ExpoLocalAuthentication: asyncMethods(js, {
      hasHardwareAsync: () => false,
      isEnrolledAsync: () => false,
      getEnrolledLevelAsync: () => 0,
      supportedAuthenticationTypesAsync: () => [],
      authenticateAsync: () => ({ success: false, error: 'not_enrolled', warning: 'The virtual phone has no lock.' }),
    }),
  }),
});

const screenOrientation = partial('expo-screen-orientation', {
  expoModules(run, linked) {
    watch(
      run,
      ({ rotation }) => rotation,
      () => linked.emitExpo('ExpoScreenOrientation', 'expoDidUpdateDimensions'),
    );
    return {
      ExpoScreenOrientation: asyncMethods(run.js, {
        getOrientationAsync: () => ORIENTATIONS[run.ui.handset.config.rotation],
        // No lock takes effect.
        getOrientationLockAsync: () => 0,
      }),
    };
  },
});

const webBrowser = partial('expo-web-browser', {
  expoModules: (run) => ({
    ExpoWebBrowser: {
      ...acknowledging(run, 'ExpoWebBrowser', {}, 'warmUpAsync', 'coolDownAsync', 'mayInitWithUrlAsync'),
      ...asyncMethods(run.js, {
        getCustomTabsSupportingBrowsersAsync: () => ({ browserPackages: [], servicePackages: [] }),
      }),
    },
  }),
});

const taskManager = partial('expo-task-manager', {
  expoModules: ({ js }) => ({
    ExpoTaskManager: asyncMethods(js, {
      isAvailableAsync: () => false,
      isTaskRegisteredAsync: () => false,
      getRegisteredTasksAsync: () => [],
    }),
  }),
});

const navigationBar = partial('expo-navigation-bar', {
  expoModules: ({ js }) => ({ ExpoNavigationBar: asyncMethods(js, { getVisibilityAsync: () => 'visible' }) }),
});

const bootSplash = partial('react-native-bootsplash', {
  modules: ({ js, ui: { handset } }) => ({
    RNBootSplash: {
      ...oldStyleConstants(js, {
        darkModeEnabled: handset.config.night,
        statusBarHeight: handset.insets.top,
        navigationBarHeight: handset.insets.bottom,
      }),
      hide: () => js.resolved(undefined),
      isVisible: () => false,
    },
  }),
});

const blobUtil = partial('react-native-blob-util', {
  modules(run) {
    const { files, cache, externalFiles } = androidFolders(run);
    const folders = {
      DocumentDir: files,
      CacheDir: cache,
      MainBundleDir: run.storage.appFolder,
      DownloadDir: `${externalFiles}/Download`,
    };
    return { ReactNativeBlobUtil: oldStyleConstants(run.js, folders) };
  },
});

export const HARDWARE_LIBRARIES = [
  blobUtil,
  bootSplash,
  contacts,
  expoCamera,
  localAuthentication,
  mediaLibrary,
  navigationBar,
  screenOrientation,
  taskManager,
  visionCamera4,
  visionCamera5,
  webBrowser,
];
