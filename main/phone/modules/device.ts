import { isOwnLink } from '../links.ts';
import type { Run } from '../run/run.ts';
import { showToast } from '../ui/dialog.ts';
import { constants, noop, noops, type NativeModules } from './host.ts';
import { i18nManager } from './i18n.ts';

const FIRST_TO_REPORT_EDGE_TO_EDGE = 81;

/** The TurboModules through which an app sees the device, and the events that tell it of a change. */
export function deviceModules(run: Run): NativeModules {
  const { js, ui, plan, system } = run;
  const { post, copy, resolved, promise, emit } = js;
  const { handset } = ui;
  const answer = (read: () => unknown) => (callback: (value: unknown) => void) => post(() => callback(copy(read())));
  const no = answer(() => false);

  const dimensions = () => {
    const { fontScale, densityDpi } = handset.config;
    const metrics = { ...handset.screenPx, scale: handset.scale, fontScale, densityDpi };
    const window = { width: handset.toPx(handset.window.width), height: handset.toPx(handset.window.height) };
    return { windowPhysicalPixels: { ...metrics, ...window }, screenPhysicalPixels: metrics };
  };
  const colorScheme = () => ui.colourScheme;
  const appState = () => (handset.config.foreground ? 'active' : 'background');
  const watchers = Object.entries({
    didUpdateDimensions: dimensions,
    appearanceChanged: () => ({ colorScheme: colorScheme() }),
    appStateDidChange: () => ({ app_state: appState() }),
  }).map(([event, read]) => {
    let last = JSON.stringify(read());
    return () => {
      if (last !== (last = JSON.stringify(read()))) emit(event, read());
    };
  });
  const announceChanges = () => watchers.forEach((check) => check());
  ui.on('configuration', announceChanges);
  ui.on('backKey', () => emit('hardwareBackPress', {}));
  run.on('url', (url) => emit('url', { url }));
  ui.on('keyboard', (shown) => {
    const { y, width, height } = handset.keyboard;
    const { bottom } = handset.insets;
    const endCoordinates = {
      screenX: 0,
      width,
      screenY: shown ? y : handset.screen.height - bottom,
      height: shown ? height - bottom : 0,
    };
    emit(shown ? 'keyboardDidShow' : 'keyboardDidHide', { endCoordinates, easing: 'keyboard', duration: 0 });
  });

  const isGranted = (name: string) => handset.config.permissions.includes(name);
  const request = async (name: string) => ((await run.requestPermission(name)) ? 'granted' : 'denied');
  const toast = (text: string, long: number) => post(() => showToast(ui, text, Boolean(long)));
  const imageSize = (uri: string) => promise(async () => copy(await ui.images.size(uri)));

  return {
    DeviceInfo: {
      getConstants: () =>
        copy({
          Dimensions: dimensions(),
          ...(ui.reactNativeMinor >= FIRST_TO_REPORT_EDGE_TO_EDGE && { isEdgeToEdge: handset.config.edgeToEdge }),
        }),
    },
    AppState: {
      getConstants: () => copy({ initialAppState: appState() }),
      getCurrentAppState: answer(() => ({ app_state: appState() })),
    },
    Appearance: {
      getColorScheme: colorScheme,
      setColorScheme(scheme: string) {
        ui.forcedScheme = scheme === 'dark' || scheme === 'light' ? scheme : undefined;
        ui.emit('colourScheme');
        announceChanges();
      },
    },
    I18nManager: i18nManager(run),
    AccessibilityInfo: {
      isReduceMotionEnabled: no,
      isTouchExplorationEnabled: no,
      isAccessibilityServiceEnabled: no,
      isInvertColorsEnabled: no,
      isGrayscaleEnabled: no,
      isHighTextContrastEnabled: no,
      ...noops('setAccessibilityFocus', 'announceForAccessibility'),
    },
    StatusBarManager: {
      ...constants(js, { HEIGHT: handset.insets.top, DEFAULT_BACKGROUND_COLOR: 0 }),
      ...noops('setColor', 'setTranslucent', 'setStyle', 'setHidden'),
    },
    DeviceEventManager: { invokeDefaultBackPressHandler: () => system.tell('goHome') },
    IntentAndroid: {
      getInitialURL: () => resolved(plan.initialUrl ?? null),
      canOpenURL: (url: string) => resolved(isOwnLink(url, plan.packageName, plan.manifest)),
      openURL: (url: string) => promise(() => openLink(run, url)),
      openSettings: () => promise(() => openLink(run, 'package:settings')),
    },
    PermissionsAndroid: {
      checkPermission: (name: string) => resolved(isGranted(name)),
      shouldShowRequestPermissionRationale: () => resolved(false),
      requestPermission: (name: string) => promise(() => request(name)),
      requestMultiplePermissions: (names: string[]) =>
        promise(async () => {
          const answers: Record<string, string> = {};
          for (const name of names) answers[name] = await request(name);
          return copy(answers);
        }),
    },
    ImageLoader: {
      getSize: imageSize,
      getSizeWithHeaders: imageSize,
      prefetchImage: (uri: string) => promise(async () => Boolean(await ui.images.size(uri))),
      queryCache: (uris: string[]) =>
        resolved(Object.fromEntries(uris.filter((uri) => ui.images.get(uri)).map((uri) => [uri, 'memory']))),
      abortRequest: noop,
    },
    Clipboard: { getString: () => resolved(handset.config.clipboard), setString: run.setClipboard },
    ToastAndroid: {
      ...constants(js, { SHORT: 0, LONG: 1, TOP: 49, BOTTOM: 81, CENTER: 17 }),
      show: toast,
      showWithGravity: toast,
      showWithGravityAndOffset: toast,
    },
    ShareModule: {
      share: () =>
        promise(() => {
          run.missing.note('ShareModule');
          throw new Error('ShareModule.share needs another app to share with, and the virtual phone has none.');
        }),
    },
    Vibration: noops('vibrate', 'vibrateByPattern', 'cancel'),
    SoundManager: noops('playTouchSound'),
  };
}

/** The phone holds no other app, so a link that is not this app's fails as it does on a device without a browser. */
function openLink(run: Run, url: string): true {
  if (!isOwnLink(url, run.plan.packageName, run.plan.manifest))
    throw new Error(`Could not open URL '${url}': the virtual phone has no other app to handle it.`);
  run.emit('url', url);
  return true;
}
