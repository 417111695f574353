import { totalmem } from 'node:os';
import { Files } from '../../expo/files.ts';
import { BUILD } from '../../handset.ts';
import { asyncMethods, oldStyleConstants, syncMethods } from '../../modules/host.ts';
import type { Run } from '../../run/run.ts';
import type { Library } from '../library.ts';
import { appFacts, installTime } from './app.ts';
import { watch } from './watch.ts';

const TABLET_WIDTH = 600;
const DEVICE_TYPE = { phone: 1, tablet: 2 };
/** An Android emulator's address, beside its 10.0.2.2 for the host. */
const OWN_ADDRESS = '10.0.2.16';
const ABI = process.arch === 'arm64' ? 'arm64-v8a' : 'x86_64';

const isTablet = ({ ui: { handset } }: Run) => Math.min(handset.screen.width, handset.screen.height) >= TABLET_WIDTH;
const addressOf = ({ ui: { handset } }: Run) => (handset.config.online ? OWN_ADDRESS : '0.0.0.0');

export const expoDevice: Library = {
  package: 'expo-device',
  versions: '>=7',
  expoModules(run) {
    const deviceType = isTablet(run) ? DEVICE_TYPE.tablet : DEVICE_TYPE.phone;
    return {
      ExpoDevice: {
        isDevice: false,
        brand: BUILD.brand,
        manufacturer: BUILD.brand,
        modelName: BUILD.model,
        deviceName: BUILD.model,
        deviceType,
        osName: 'Android',
        osVersion: BUILD.release,
        platformApiLevel: BUILD.sdk,
        totalMemory: totalmem(),
        supportedCpuArchitectures: run.js.copy([ABI]),
        ...asyncMethods(run.js, {
          getDeviceTypeAsync: () => deviceType,
          getUptimeAsync: () => Math.round(process.uptime() * 1000),
          isRootedExperimentalAsync: () => false,
          isSideLoadingEnabledAsync: () => false,
          getPlatformFeaturesAsync: () => [],
          hasPlatformFeatureAsync: () => false,
        }),
      },
    };
  },
};

/** `android.os.Build` has this word for what a device does not define. */
const UNDEFINED_FIELDS = 'SerialNumber Device BuildId Bootloader Display Hardware Host Product Tags Type Incremental';
const ABSENT =
  'isPinOrFingerprintSet isCameraPresent hasGms hasHms hasSystemFeature isHeadphonesConnected isWiredHeadphonesConnected isBluetoothHeadphonesConnected';

export const deviceInfo: Library = {
  package: 'react-native-device-info',
  versions: '>=10',
  modules(run) {
    const { js, ui } = run;
    const app = appFacts(run);
    const space = () => new Files(run.storage).space();
    const startedAt = Date.now();
    const answers = {
      ...Object.fromEntries(UNDEFINED_FIELDS.split(' ').map((field) => [`get${field}`, () => 'unknown'])),
      ...Object.fromEntries(ABSENT.split(' ').map((method) => [method, () => false])),
      isEmulator: () => true,
      isAirplaneMode: () => !ui.handset.config.online,
      isLocationEnabled: () => true,
      getFontScale: () => ui.handset.config.fontScale,
      getIpAddress: () => addressOf(run),
      getCarrier: () => '',
      getUniqueId: () => app.androidId,
      getAndroidId: () => app.androidId,
      getDeviceName: () => BUILD.model,
      getSystemManufacturer: () => BUILD.brand,
      getFingerprint: () => BUILD.fingerprint,
      getApiLevel: () => BUILD.sdk,
      getCodename: () => 'REL',
      getPreviewSdkInt: () => 0,
      getBaseOs: () => '',
      getSupportedAbis: () => [ABI],
      getSupported64BitAbis: () => [ABI],
      getSupported32BitAbis: () => [],
      getSystemAvailableFeatures: () => [],
      getUserAgent: () => `Dalvik/2.1.0 (Linux; U; Android ${BUILD.release}; ${BUILD.model})`,
      getInstallerPackageName: () => 'unknown',
      getInstallReferrer: () => 'unknown',
      getFirstInstallTime: () => installTime(run),
      getLastUpdateTime: () => installTime(run),
      getStartupTime: () => startedAt,
      getTotalMemory: totalmem,
      getUsedMemory: () => process.memoryUsage.rss(),
      getTotalDiskCapacity: () => space().total,
      getFreeDiskStorage: () => space().free,
      // It has no battery, and is always on the mains.
      getBatteryLevel: () => 1,
      isBatteryCharging: () => false,
      getPowerState: () => ({ batteryLevel: 1, batteryState: 'full', lowPowerMode: false }),
    };
    return {
      RNDeviceInfo: {
        ...oldStyleConstants(js, {
          deviceId: 'unknown',
          bundleId: app.id,
          appName: app.name ?? 'unknown',
          appVersion: app.version ?? 'unknown',
          buildNumber: app.build ?? 'unknown',
          systemName: 'Android',
          systemVersion: BUILD.release,
          brand: BUILD.brand,
          model: BUILD.model,
          isTablet: isTablet(run),
          isLowRamDevice: false,
          deviceType: isTablet(run) ? 'Tablet' : 'Handset',
        }),
        ...asyncMethods(js, answers),
        ...syncMethods(js, Object.fromEntries(Object.entries(answers).map(([name, read]) => [`${name}Sync`, read]))),
      },
    };
  },
};

export const expoNetwork: Library = {
  package: 'expo-network',
  versions: '>=7',
  expoModules(run, linked) {
    const state = ({ online } = run.ui.handset.config) => ({
      type: online ? 'WIFI' : 'NONE',
      isConnected: online,
      isInternetReachable: online,
    });
    watch(run, state, (now) => linked.emitExpo('ExpoNetwork', 'onNetworkStateChanged', now));
    return {
      ExpoNetwork: asyncMethods(run.js, {
        getNetworkStateAsync: () => state(),
        getIpAddressAsync: () => addressOf(run),
        isAirplaneModeEnabledAsync: () => !state().isConnected,
      }),
    };
  },
};
