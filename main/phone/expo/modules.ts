import { randomUUID } from 'node:crypto';
import { BUILD } from '../handset.ts';
import { noops, type NativeModule, type NativeModules } from '../modules/host.ts';
import type { Run } from '../run/run.ts';
import type { Store } from '../storage.ts';
import type { BaseClasses } from './classes.ts';

const PHONE = 1;
const TABLET = 2;
const TABLET_WIDTH = 600;
/** Material 3's baseline colours, as light and dark. The first pattern that fits a role's name gives its colour. */
const MATERIAL: [role: RegExp, light: string, dark: string][] = [
  [/^on(Primary|Secondary|Tertiary|Error)$/, '#ffffff', '#381e72'],
  [/^on.*Variant$|^outline/, '#49454f', '#cac4d0'],
  [/^on/, '#1d1b20', '#e6e0e9'],
  [/^surfaceContainer/, '#f3edf7', '#211f26'],
  [/Container$/, '#e8def8', '#4a4458'],
  [/^error/, '#b3261e', '#f2b8b5'],
  [/^(primary|secondary|tertiary)/, '#6750a4', '#d0bcff'],
  [/^/, '#fef7ff', '#141218'],
];

function secureStore({ js, storage }: Run): NativeModule {
  let opened: Store | undefined;
  const store = () => (opened ??= storage.store('secure-store'));
  const keyOf = (key: string, options?: { keychainService?: string }) => `${options?.keychainService ?? ''}/${key}`;
  const get = (...key: Parameters<typeof keyOf>) => store().get(keyOf(...key)) ?? null;
  const set = (value: string, ...key: Parameters<typeof keyOf>) =>
    store()
      .set(keyOf(...key), value)
      .save();
  return {
    getValueWithKeySync: get,
    setValueWithKeySync: set,
    getValueWithKeyAsync: (...args: Parameters<typeof get>) => js.promise(() => get(...args)),
    setValueWithKeyAsync: (...args: Parameters<typeof set>) => js.promise(() => set(...args)),
    deleteValueWithKeyAsync: (...key: Parameters<typeof keyOf>) =>
      js.promise(() => void (store().delete(keyOf(...key)) && store().save())),
    canUseBiometricAuthentication: () => false,
  };
}

/** The Expo modules that need only a few lines. */
export function smallModules(run: Run, { SharedRef }: BaseClasses): NativeModules {
  const { js, ui, plan, network, storage } = run;
  const { copy, resolved, promise } = js;
  const { handset } = ui;
  const answering = (value: unknown, ...names: string[]) =>
    Object.fromEntries(names.map((name) => [name, () => resolved(value)]));
  const material = (role: string, scheme: string) =>
    MATERIAL.find(([pattern]) => pattern.test(role))?.[scheme === 'dark' ? 2 : 1];
  const deviceType = Math.min(handset.screen.width, handset.screen.height) >= TABLET_WIDTH ? TABLET : PHONE;
  let linkingUrl = plan.initialUrl ?? null;
  run.on('url', (url) => {
    linkingUrl = url;
    js.post(() => js.global.expo?.modules.ExpoLinking?.emit('onURLReceived', copy({ url })));
  });
  return {
    ExponentConstants: {
      // The whole manifest: given only its `expoClient`, expo-linking takes the dev server's address for a route.
      manifest: JSON.stringify(plan.manifest),
      executionEnvironment: 'bare',
      sessionId: randomUUID(),
      debugMode: true,
      isHeadless: false,
      deviceName: BUILD.model,
      statusBarHeight: handset.insets.top,
      systemFonts: copy([]),
      platform: copy({ android: {} }),
      ...answering(null, 'getWebViewUserAgentAsync'),
    },
    ExpoAsset: {
      downloadAsync: (url: string, hash: string | null, type: string) =>
        promise(async () => {
          const uri = `file://${storage.appFolder}/cache/ExponentAsset-${hash ?? randomUUID()}.${type}`;
          storage.write(uri, await network.read(url));
          return uri;
        }),
    },
    ExpoFontLoader: {
      getLoadedFonts: () => copy([...ui.fonts.families.keys()]),
      loadAsync: (family: string, uri: string) =>
        promise(async () => {
          ui.fonts.add(family, await network.read(uri));
          ui.refreshAll();
        }),
    },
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
      ...answering(deviceType, 'getDeviceTypeAsync'),
    },
    ExpoImage: {
      Image: class Image extends SharedRef {},
      prefetch: (urls: string[]) =>
        promise(() =>
          Promise.all(urls.map((url) => ui.images.size(url))).then(
            () => true,
            () => false,
          ),
        ),
      ...answering(true, 'clearMemoryCache', 'clearDiskCache'),
    },
    ExpoLinearGradient: {},
    ExpoLinking: { getLinkingURL: () => linkingUrl, clearInitialURL: () => void (linkingUrl = null) },
    ExpoSecureStore: secureStore(run),
    ExpoKeepAwake: answering(undefined, 'activate', 'deactivate'),
    ExpoHaptics: answering(undefined, 'impactAsync', 'notificationAsync', 'selectionAsync', 'performHapticsAsync'),
    ExpoRouter: { Material3Color: material, Material3DynamicColor: material },
    ExpoSplashScreen: {
      ...noops('hide', 'setOptions'),
      ...answering(true, 'preventAutoHideAsync', 'internalPreventAutoHideAsync', 'internalMaybeHideAsync'),
    },
    ExpoSystemUI: answering(null, 'setBackgroundColorAsync', 'getBackgroundColorAsync'),
  };
}
