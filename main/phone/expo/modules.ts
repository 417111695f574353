import { randomUUID } from 'node:crypto';
import { BUILD } from '../handset.ts';
import type { Library } from '../libraries/library.ts';
import { partial } from '../libraries/partial/partial.ts';
import { asyncMethods } from '../modules/host.ts';
import { materialColour } from '../ui/colours.ts';
import { fetchModule } from './fetch.ts';
import { fileSystemModules } from './file-system.ts';

const material = (role: string, scheme?: string) => {
  const argb = materialColour(role, scheme === 'dark');
  return argb === undefined ? null : `#${argb.toString(16).slice(2)}`;
};

/** Its views are placeholders. They ask for the theme's colours, and keep their values in shared objects. */
const expoUi = partial('@expo/ui', {
  expoModules: (_run, { expo }) => ({
    ExpoUI: {
      getMaterialColors: (options?: { scheme?: string }) =>
        new Proxy({}, { get: (_, role) => material(String(role), options?.scheme)?.concat('ff') }),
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
      getLoadedFonts: () => js.copy(ui.fonts.names()),
      ...asyncMethods(js, {
        async loadAsync(family: string, uri: string) {
          ui.fonts.add(family, await network.read(uri));
          ui.refreshAll();
        },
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
