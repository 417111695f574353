import { asyncMethods, noop, noops } from '../../modules/host.ts';
import type { Library } from '../library.ts';

// The system bars take up room but are not drawn, and the app has no splash screen, so these have little to change.

export const edgeToEdge: Library = {
  package: 'react-native-edge-to-edge',
  versions: '1',
  modules: () => ({
    RNEdgeToEdge: noops(
      'onColorSchemeChange',
      'setStatusBarStyle',
      'setStatusBarHidden',
      'setNavigationBarStyle',
      'setNavigationBarHidden',
    ),
  }),
};

export const expoSystemUi: Library = {
  package: 'expo-system-ui',
  versions: '>=4',
  expoModules({ js }) {
    let colour: number | null = null;
    const asHex = (argb: number) => `#${(argb & 0xffffff).toString(16).padStart(6, '0').toUpperCase()}`;
    return {
      ExpoSystemUI: asyncMethods(js, {
        setBackgroundColorAsync: (argb: number | null) => void (colour = argb),
        getBackgroundColorAsync: () => (colour === null ? null : asHex(colour)),
      }),
    };
  },
};

export const expoSplashScreen: Library = {
  package: 'expo-splash-screen',
  versions: '>=0.29',
  expoModules: ({ js }) => ({
    ExpoSplashScreen: {
      ...noops('hide', 'setOptions'),
      ...asyncMethods(js, {
        hideAsync: noop,
        preventAutoHideAsync: () => true,
        internalPreventAutoHideAsync: () => true,
        internalMaybeHideAsync: () => true,
      }),
    },
  }),
};

/** The screen never sleeps. */
export const expoKeepAwake: Library = {
  package: 'expo-keep-awake',
  versions: '*',
  expoModules: ({ js }) => ({ ExpoKeepAwake: asyncMethods(js, { activate: noop, deactivate: noop }) }),
};
