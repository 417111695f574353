import { BUILD } from '../handset.ts';
import { DIALOG_BUTTONS, showDialog, type Dialog } from '../ui/dialog.ts';
import { constants, noop, noops, type ModuleHost, type NativeModules } from './host.ts';

/** The native side must claim the bundle's own version, or React Native logs a mismatch. */
function versionOf(bundle: string) {
  const [, major, minor, patch] =
    /[. ]major = (\d+);\s+\w+[. ]minor = (\d+);\s+\w+[. ]patch = (\d+);/.exec(bundle) ??
    /major: (\d+),\s+minor: (\d+),\s+patch: (\d+),/.exec(bundle) ??
    [];
  return { major: Number(major), minor: Number(minor), patch: Number(patch), prerelease: null };
}

/** React Native's small TurboModules. */
export function coreModules({ app, js, ui }: ModuleHost, bundle: string): NativeModules {
  const { post, copy, resolved } = js;
  const { handset } = ui;
  const answer = (value: unknown) => (callback: (value: unknown) => void) => post(() => callback(copy(value)));
  const returning = (value: unknown, ...names: string[]) =>
    Object.fromEntries(names.map((name) => [name, () => copy(value)]));
  const metrics = { ...handset.screenPx, scale: handset.scale, fontScale: 1, densityDpi: handset.densityDpi };
  const reload = () => post(() => void app.start());
  let clipboard = '';
  return {
    PlatformConstants: {
      ...constants(js, {
        isTesting: false,
        reactNativeVersion: versionOf(bundle),
        Version: BUILD.sdk,
        Release: BUILD.release,
        Model: BUILD.model,
        Brand: BUILD.brand,
        Manufacturer: BUILD.brand,
        Serial: 'unknown',
        Fingerprint: 'generic/virtual',
        uiMode: 'normal',
        ServerHost: app.metro.host,
      }),
      getAndroidID: () => app.deviceId,
    },
    DeviceInfo: constants(js, {
      Dimensions: { windowPhysicalPixels: metrics, screenPhysicalPixels: metrics },
      isEdgeToEdge: handset.edgeToEdge,
    }),
    SourceCode: constants(js, { scriptURL: app.bundleUrl }),
    // An absent flag logs an error; a flag that answers undefined takes its JS default.
    NativeReactNativeFeatureFlagsCxx: new Proxy(Object.create(null) as Record<string, unknown>, { get: () => noop }),
    // Required from 0.88 on. It tells the time and records nothing.
    NativePerformanceCxx: {
      ...noops('reportMark', 'reportMeasure', 'clearMarks', 'clearMeasures', 'observe', 'disconnect'),
      ...returning(
        [],
        'getEntries',
        'getEntriesByName',
        'getEntriesByType',
        'getEventCounts',
        'takeRecords',
        'getSupportedPerformanceEntryTypes',
      ),
      ...returning({}, 'getSimpleMemoryInfo', 'getReactNativeStartupTiming', 'createObserver'),
      now: () => performance.now(),
      timeOrigin: () => performance.timeOrigin,
      getMarkTime: () => 0,
    },
    NativeMicrotasksCxx: { queueMicrotask: (task: () => void) => queueMicrotask(() => js.enter(task)) },
    NativeIdleCallbacksCxx: {
      requestIdleCallback: (task: (deadline: object) => void) =>
        js.schedule(() => task({ didTimeout: false, timeRemaining: () => 50 }), 1),
      cancelIdleCallback: js.cancel,
    },
    ExceptionsManager: {
      reportException: ({ message }: { message: string }) => js.log('E', 'ReactNative', message),
      dismissRedbox: noop,
    },
    DevSettings: {
      ...noops(
        'onFastRefresh',
        'setHotLoadingEnabled',
        'setProfilingEnabled',
        'addMenuItem',
        'setIsShakeToShowDevMenuEnabled',
      ),
      reload,
      reloadWithReason: reload,
      toggleElementInspector: () => js.emit('toggleElementInspector'),
    },
    DevMenu: { ...noops('show', 'setProfilingEnabled', 'setHotLoadingEnabled'), reload },
    DevLoadingView: { showMessage: (message: string) => js.log('D', 'DevLoadingView', message), hide: noop },
    LogBox: { show: () => post(() => app.showLogBox(true)), hide: () => post(() => app.showLogBox(false)) },
    DialogManagerAndroid: {
      ...constants(js, { buttonClicked: 'buttonClicked', dismissed: 'dismissed', ...DIALOG_BUTTONS }),
      showAlert: (dialog: Dialog, _onError: unknown, onAction: (action: string, key: number) => void) =>
        showDialog(ui, dialog, (key) => post(() => onAction('buttonClicked', key))),
    },
    AppState: { ...constants(js, { initialAppState: 'active' }), getCurrentAppState: answer({ app_state: 'active' }) },
    Appearance: { getColorScheme: () => 'light', setColorScheme: noop },
    I18nManager: {
      ...constants(js, { isRTL: false, doLeftAndRightSwapInRTL: true, localeIdentifier: 'en_US' }),
      ...noops('allowRTL', 'forceRTL', 'swapLeftAndRightInRTL'),
    },
    AccessibilityInfo: {
      isReduceMotionEnabled: answer(false),
      isTouchExplorationEnabled: answer(false),
      isAccessibilityServiceEnabled: answer(false),
      ...noops('setAccessibilityFocus', 'announceForAccessibility'),
    },
    StatusBarManager: {
      ...constants(js, { HEIGHT: handset.insets.top, DEFAULT_BACKGROUND_COLOR: 0 }),
      ...noops('setColor', 'setTranslucent', 'setStyle', 'setHidden'),
    },
    DeviceEventManager: {
      invokeDefaultBackPressHandler: () => js.log('I', 'ReactNative', 'Back was not handled by the app'),
    },
    IntentAndroid: {
      getInitialURL: () => resolved(app.initialUrl ?? null),
      canOpenURL: () => resolved(false),
      openURL: () => resolved(true),
    },
    ImageLoader: {
      getSize: () => resolved({ width: 0, height: 0 }),
      prefetchImage: () => resolved(true),
      queryCache: () => resolved({}),
      abortRequest: noop,
    },
    Clipboard: { getString: () => resolved(clipboard), setString: (text: string) => void (clipboard = text) },
    ToastAndroid: {
      ...constants(js, { SHORT: 0, LONG: 1, TOP: 49, BOTTOM: 81, CENTER: 17 }),
      show: (text: string) => js.log('I', 'Toast', text),
    },
    Vibration: noops('vibrate', 'vibrateByPattern', 'cancel'),
    SoundManager: noops('playTouchSound'),
  };
}
