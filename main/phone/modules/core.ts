import { BUILD } from '../handset.ts';
import type { Run } from '../run/run.ts';
import { DIALOG_BUTTONS, showDialog, showMenu, type Dialog } from '../ui/dialog.ts';
import { constants, noop, noops, type NativeModules } from './host.ts';

/** An absent flag logs an error, and one that answers undefined takes its JS default. Up to 0.76 that is an error too. */
const featureFlag = (name: string, minorVersion = Infinity) =>
  minorVersion > 76 ? undefined : /^enable(Microtasks|BridgelessArchitecture|FabricRenderer)$/.test(name);

/** The TurboModules that React Native needs to start, and its developer tools. */
export function coreModules(run: Run): NativeModules {
  const { js, ui, plan, reload } = run;
  const { post, copy } = js;
  const returning = (value: unknown, ...names: string[]) =>
    Object.fromEntries(names.map((name) => [name, () => copy(value)]));
  const toggleElementInspector = () => js.emit('toggleElementInspector');
  const menu: Record<string, () => void> = { Reload: reload, 'Toggle Element Inspector': toggleElementInspector };
  const showDevMenu = () => showMenu(ui, 'React Native Dev Menu', menu);
  ui.on('menuKey', showDevMenu);
  return {
    PlatformConstants: {
      ...constants(js, {
        isTesting: false,
        reactNativeVersion: run.bundle?.version,
        Version: BUILD.sdk,
        Release: BUILD.release,
        Model: BUILD.model,
        Brand: BUILD.brand,
        Manufacturer: BUILD.brand,
        Serial: 'unknown',
        Fingerprint: BUILD.fingerprint,
        uiMode: 'normal',
        ServerHost: new URL(plan.metro).host,
      }),
      getAndroidID: () => plan.deviceId,
    },
    SourceCode: constants(js, { scriptURL: plan.bundleUrl }),
    NativeReactNativeFeatureFlagsCxx: new Proxy(Object.create(null) as Record<string, unknown>, {
      get: (_, name) => () => featureFlag(String(name), run.bundle?.version?.minor),
    }),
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
      // Up to 0.81, React Native warns without these two.
      markWithResult: (_name: string, startTime?: number) => startTime ?? performance.now(),
      measureWithResult: (_name: string, startTime = 0, endTime = 0, duration?: number) =>
        copy([startTime, duration ?? (endTime || performance.now()) - startTime]),
    },
    NativeMicrotasksCxx: { queueMicrotask: (task: () => void) => queueMicrotask(() => js.enter(task)) },
    NativeIdleCallbacksCxx: {
      requestIdleCallback: (task: (deadline: object) => void) =>
        js.schedule(() => task({ didTimeout: false, timeRemaining: () => 50 }), 1),
      cancelIdleCallback: js.cancel,
    },
    ExceptionsManager: {
      // As in a release build, a fatal error that is reported to the native side ends the process.
      reportFatalException: (message: string) =>
        run.system.tell('crash', `com.facebook.react.common.JavascriptException: ${message}`),
      reportException: ({ message }: { message: string }) => js.log('E', 'ReactNative', message),
      dismissRedbox: noop,
    },
    DevSettings: {
      ...noops('onFastRefresh', 'setHotLoadingEnabled', 'setProfilingEnabled', 'setIsShakeToShowDevMenuEnabled'),
      reload,
      reloadWithReason: reload,
      addMenuItem: (title: string) => void (menu[title] = () => js.emit('didPressMenuItem', { title })),
      toggleElementInspector,
    },
    DevMenu: { ...noops('setProfilingEnabled', 'setHotLoadingEnabled'), reload, show: () => post(showDevMenu) },
    DevLoadingView: { showMessage: (message: string) => js.log('D', 'DevLoadingView', message), hide: noop },
    LogBox: { show: () => post(() => run.showLogBox(true)), hide: () => post(() => run.showLogBox(false)) },
    DialogManagerAndroid: {
      ...constants(js, { buttonClicked: 'buttonClicked', dismissed: 'dismissed', ...DIALOG_BUTTONS }),
      showAlert: (dialog: Dialog, _onError: unknown, onAction: (action: string, key?: number) => void) =>
        showDialog(ui, dialog, (key) => post(() => onAction(key ? 'buttonClicked' : 'dismissed', key))),
    },
  };
}
