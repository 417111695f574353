import { parse } from 'jsonc-parser';
import { asyncMethods, noop, oldStyleConstants } from '../../modules/host.ts';
import type { Run } from '../../run/run.ts';
import { appFacts, projectFile } from '../state/app.ts';
import { acknowledging, partial } from './partial.ts';

// SDKs that talk to their maker's servers. Here they send nothing, and nobody is signed in to them.

interface GoogleServices {
  project_info?: Partial<Record<string, string>>;
  client?: {
    client_info?: { mobilesdk_app_id?: string; android_client_info?: { package_name?: string } };
    api_key?: { current_key?: string }[];
  }[];
}

/** No build with Firebase lacks the default app. Its options are empty if the checkout has no google-services.json. */
function defaultFirebaseApp(run: Run): object {
  const named = run.plan.manifest?.extra.expoClient?.android?.googleServicesFile;
  const { project_info: project, client: clients = [] } = (parse(
    projectFile(run, named ?? 'android/app/google-services.json'),
  ) ?? {}) as GoogleServices;
  const client = clients.find((each) => each.client_info?.android_client_info?.package_name === run.plan.packageName);
  return {
    appConfig: { name: '[DEFAULT]', automaticDataCollectionEnabled: false },
    options: {
      appId: client?.client_info?.mobilesdk_app_id,
      apiKey: client?.api_key?.[0]?.current_key,
      projectId: project?.project_id,
      messagingSenderId: project?.project_number,
      storageBucket: project?.storage_bucket,
      databaseURL: project?.firebase_url,
    },
  };
}

const firebase = partial('@react-native-firebase/app', {
  modules(run) {
    const settings = (parse(projectFile(run, 'firebase.json')) as Record<string, object> | undefined)?.['react-native'];
    const constants = {
      NATIVE_FIREBASE_APPS: [defaultFirebaseApp(run)],
      FIREBASE_RAW_JSON: JSON.stringify(settings ?? {}),
    };
    const app = () => ({
      ...oldStyleConstants(run.js, constants),
      eventsNotifyReady: noop,
      eventsAddListener: noop,
      eventsRemoveListener: noop,
    });
    return { RNFBAppModule: app(), NativeRNFBTurboApp: app() };
  },
});

const crashlytics = partial('@react-native-firebase/crashlytics', {
  modules({ js }) {
    const module = () => ({
      ...oldStyleConstants(js, { isCrashlyticsCollectionEnabled: false }),
      ...asyncMethods(js, { didCrashOnPreviousExecution: () => false, checkForUnsentReports: () => false }),
    });
    return { RNFBCrashlyticsModule: module(), NativeRNFBTurboCrashlytics: module() };
  },
});

/** Told that the native SDK did not start, the JS one would raise an alert and send its events by itself. */
const sentry = partial('@sentry/react-native', {
  modules(run) {
    const { id, version, build } = appFacts(run);
    const unmeasured =
      'fetchNativeAppStart fetchNativeFrames fetchNativeSdkInfo fetchNativeDeviceContexts fetchNativeLogAttributes fetchModules getNewScreenTimeToDisplay popTimeToDisplayFor captureScreenshot fetchViewHierarchy captureReplay crashedLastRun';
    return {
      RNSentry: {
        ...acknowledging(run, 'RNSentry', true, 'initNativeSdk', 'captureEnvelope'),
        ...asyncMethods(run.js, {
          ...Object.fromEntries(unmeasured.split(' ').map((name) => [name, () => null])),
          fetchNativeRelease: () => ({ id, version, build }),
        }),
        fetchNativePackageName: () => id,
        getCurrentReplayId: () => null,
        setActiveSpanId: () => true,
        startProfiling: () => run.js.copy({ started: false, error: 'The virtual phone has no native profiler.' }),
      },
    };
  },
});

/** As in a development build, which takes its bundle from the dev server. */
const expoUpdates = partial('expo-updates', {
  expoModules({ js, reload }) {
    const idle = [
      'isStartupProcedureRunning',
      'isUpdateAvailable',
      'isUpdatePending',
      'isChecking',
      'isDownloading',
      'isRestarting',
    ];
    const initialContext = {
      ...Object.fromEntries(idle.map((name) => [name, false])),
      restartCount: 0,
      sequenceNumber: 0,
    };
    return {
      ExpoUpdates: {
        ...js.copy({
          isEnabled: false,
          isEmergencyLaunch: false,
          emergencyLaunchReason: null,
          channel: '',
          runtimeVersion: '',
          initialContext,
        }),
        ...asyncMethods(js, { reload }),
      },
    };
  },
});

const googleSignIn = partial('@react-native-google-signin/google-signin', {
  modules: () => ({ RNGoogleSignin: { hasPreviousSignIn: () => false, getCurrentUser: () => null } }),
});

const purchases = partial('react-native-purchases', {
  modules({ js, missing }) {
    let isConfigured = false;
    return {
      RNPurchases: {
        setupPurchases() {
          isConfigured = true;
          missing.record('RNPurchases.setupPurchases()', 'RNPurchases');
        },
        ...asyncMethods(js, { isConfigured: () => isConfigured, canMakePayments: () => false }),
      },
    };
  },
});

const storeReview = partial('expo-store-review', {
  expoModules: ({ js }) => ({ ExpoStoreReview: asyncMethods(js, { isAvailableAsync: () => false }) }),
});

const tracking = partial('expo-tracking-transparency', {
  expoModules: () => ({ ExpoTrackingTransparency: { getAdvertisingId: () => null } }),
});

export const SERVICE_LIBRARIES = [
  firebase,
  crashlytics,
  sentry,
  expoUpdates,
  googleSignIn,
  purchases,
  storeReview,
  tracking,
];
