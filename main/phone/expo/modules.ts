import { randomUUID } from 'node:crypto';
import { BUILD } from '../handset.ts';
import type { Library } from '../libraries/library.ts';
import { partial } from '../libraries/partial/partial.ts';
import { asyncMethods } from '../modules/host.ts';
import { fetchModule } from './fetch.ts';
import { fileSystemModules } from './file-system.ts';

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

const material = (role: string, scheme?: string) =>
  MATERIAL.find(([pattern]) => pattern.test(role))?.[scheme === 'dark' ? 2 : 1];

/** Its views are placeholders. They ask for the theme's colours, and keep their values in shared objects. */
const expoUi = partial('@expo/ui', {
  expoModules: (_run, { expo }) => ({
    ExpoUI: {
      getMaterialColors: (options?: { scheme?: string }) =>
        new Proxy(
          {},
          { get: (_, role) => (typeof role === 'string' ? `${material(role, options?.scheme)}ff` : undefined) },
        ),
      ObservableState: class ObservableState extends expo.SharedObject {
        constructor(private held: { value: unknown }) {
          super();
        }
        getValue() {
          return this.held.value;
        }
        setValue(held: { value: unknown }) {
          this.held = held;
        }
      },
    },
  }),
});

const anyVersion = (name: string, expoModules: Library['expoModules']): Library => ({
  package: name,
  versions: '*',
  expoModules,
});

/** The modules that nearly every Expo app has. */
export const EXPO_LIBRARIES: readonly Library[] = [
  expoUi,
  anyVersion('expo', (run, { expo }) => ({ ExpoFetchModule: fetchModule(run, expo) })),
  anyVersion('expo-file-system', (run, { expo }) => fileSystemModules(run, expo)),
  anyVersion('expo-router', () => ({ ExpoRouter: { Material3Color: material, Material3DynamicColor: material } })),
  anyVersion('expo-constants', ({ js, ui, plan }) => ({
    ExponentConstants: {
      // The whole manifest: given only its `expoClient`, expo-linking takes the dev server's address for a route.
      manifest: JSON.stringify(plan.manifest),
      executionEnvironment: 'bare',
      sessionId: randomUUID(),
      debugMode: true,
      isHeadless: false,
      deviceName: BUILD.model,
      statusBarHeight: ui.handset.insets.top,
      systemFonts: js.copy([]),
      platform: js.copy({ android: {} }),
      ...asyncMethods(js, { getWebViewUserAgentAsync: () => null }),
    },
  })),
  anyVersion('expo-asset', ({ js, storage, network }) => ({
    ExpoAsset: asyncMethods(js, {
      async downloadAsync(url: string, hash: string | null, type: string) {
        const uri = `file://${storage.appFolder}/cache/ExponentAsset-${hash ?? randomUUID()}.${type}`;
        storage.write(uri, await network.read(url));
        return uri;
      },
    }),
  })),
  anyVersion('expo-font', ({ js, ui, network }) => ({
    ExpoFontLoader: {
      getLoadedFonts: () => js.copy([...ui.fonts.families.keys()]),
      ...asyncMethods(js, {
        async loadAsync(family: string, uri: string) {
          ui.fonts.add(family, await network.read(uri));
          ui.refreshAll();
        },
      }),
    },
  })),
  anyVersion('expo-image', ({ js, ui }, { expo }) => ({
    ExpoImage: {
      Image: class Image extends expo.SharedRef {},
      ...asyncMethods(js, {
        prefetch: (urls: string[]) =>
          Promise.all(urls.map((url) => ui.images.size(url))).then(
            () => true,
            () => false,
          ),
        clearMemoryCache: () => true,
        clearDiskCache: () => true,
      }),
    },
  })),
  anyVersion('expo-linking', (run, linked) => {
    let linkingUrl = run.plan.initialUrl ?? null;
    run.on('url', (url) => {
      linkingUrl = url;
      linked.emitExpo('ExpoLinking', 'onURLReceived', { url });
    });
    return { ExpoLinking: { getLinkingURL: () => linkingUrl, clearInitialURL: () => void (linkingUrl = null) } };
  }),
];
