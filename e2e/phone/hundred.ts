// What the compatibility run does with each library of the app in e2e/fixtures/apps/hundred.
import { expect } from 'vitest';
import { HUNDRED_PACKAGE } from './hundred-app.ts';

const GREEN = '#00aa00';

const latest = (value) => (phone) => phone.shows(new RegExp(`^latest ${value}$`, 'm'));
const tap = (label) => (phone) => phone.tap(label);
const shell = (line) => (phone) => phone.shell(line);
const swipe = (phone) => phone.swipe('probe', -400, 0);
const isGreen = (phone) =>
  expect.poll(async () => (await phone.picture()).at(await phone.find('probe')), { interval: 250 }).toBe(GREEN);
const placeholder = (phone) => phone.shows('(placeholder)');

/** `during` answers the dialogs that a check opens, and `after` looks at what it shows. */
const after = (...steps) => ({ after: steps });
const during = (...steps) => ({ during: steps });
const goOffline = after(shell('cmd connectivity airplane-mode enable'), latest(false));
const copyOutside = after(shell('cmd clipboard set outside'), latest('outside'));
const moveTo = (place) => shell(`cmd location providers set-test-provider-location gps --location ${place}`);

/** An app's main path depends on what these answer or draw. */
export const MUST_WORK = {
  '@gorhom/bottom-sheet': after(isGreen),
  '@react-native-async-storage/async-storage': {},
  '@react-native-clipboard/clipboard': copyOutside,
  '@react-native-community/datetimepicker': during(tap('OK')),
  '@react-native-community/netinfo': goOffline,
  '@react-native-community/slider': after(tap('probe'), latest(5)),
  '@react-native-masked-view/masked-view': after(isGreen),
  '@react-native-picker/picker': after(tap('probe'), tap('Coffee'), latest('coffee')),
  '@shopify/flash-list': after(latest(302)),
  '@shopify/react-native-skia': after(isGreen),
  'expo-application': {},
  'expo-asset': {},
  'expo-blur': after(isGreen),
  'expo-clipboard': copyOutside,
  'expo-constants': {},
  'expo-crypto': {},
  'expo-device': {},
  'expo-document-picker': during(tap('Download/notes.txt')),
  'expo-file-system': {},
  'expo-font': after(isGreen),
  'expo-image': after(isGreen),
  'expo-image-picker': during(tap('Pictures/green.png')),
  'expo-linear-gradient': after(isGreen),
  'expo-linking': { isCold: true },
  'expo-localization': after(
    latest('en-US USD .'),
    shell(`cmd locale set-app-locales ${HUNDRED_PACKAGE} --locales de-DE`),
    latest('de-DE EUR ,'),
  ),
  'expo-location': { ...during(tap('ALLOW')), ...after(moveTo('52.5,13.4'), latest('52.5,13.4')) },
  'expo-network': goOffline,
  'expo-router': after(tap('Open'), latest(7)),
  // Expo Router would take the link too.
  'expo-secure-store': { isCold: true },
  'expo-splash-screen': {},
  'expo-sqlite': {},
  'expo-status-bar': {},
  'expo-system-ui': {},
  nativewind: after(isGreen),
  'react-native-config': {},
  'react-native-device-info': {},
  'react-native-edge-to-edge': {},
  'react-native-fast-image': after(isGreen),
  'react-native-fs': {},
  'react-native-gesture-handler': after((phone) => phone.swipe('probe', 200, 0), latest('panned')),
  'react-native-get-random-values': {},
  'react-native-keyboard-controller': after(tap('probe'), latest(true)),
  'react-native-keychain': {},
  'react-native-linear-gradient': after(isGreen),
  'react-native-localize': {},
  'react-native-mmkv': {},
  'react-native-pager-view': after(swipe, latest(1)),
  'react-native-permissions': during(tap('ALLOW')),
  'react-native-reanimated': after(isGreen),
  'react-native-safe-area-context': after(latest(24)),
  'react-native-screens': after(latest('second')),
  'react-native-svg': after(isGreen),
  'react-native-unistyles': after(isGreen),
  'react-native-vector-icons': after(isGreen),
  'react-native-worklets': after(latest(true)),
};

/** An app that uses these must start and stay usable. */
export const MUST_BOOT = {
  '@notifee/react-native': {},
  '@react-native-firebase/analytics': {},
  '@react-native-firebase/app': {},
  '@react-native-firebase/crashlytics': {},
  '@react-native-firebase/messaging': {},
  '@react-native-google-signin/google-signin': after(placeholder),
  '@sentry/react-native': after((phone) => phone.shows('wrapped')),
  '@stripe/stripe-react-native': after(placeholder),
  'expo-apple-authentication': {},
  'expo-audio': after(latest('.*')),
  'expo-auth-session': after(latest(43)),
  'expo-av': after(placeholder),
  'expo-camera': after(placeholder),
  'expo-contacts': {},
  'expo-dev-client': {},
  'expo-glass-effect': {},
  'expo-haptics': {},
  'expo-image-manipulator': {},
  'expo-keep-awake': {},
  'expo-local-authentication': {},
  'expo-media-library': after(latest('undetermined')),
  'expo-navigation-bar': {},
  'expo-notifications': {},
  'expo-screen-orientation': {},
  'expo-sharing': {},
  'expo-store-review': {},
  'expo-symbols': {},
  'expo-task-manager': {},
  'expo-tracking-transparency': {},
  'expo-updates': {},
  'expo-video': after(placeholder),
  'expo-web-browser': {},
  'lottie-react-native': after(placeholder),
  'posthog-react-native': after((phone) => phone.shows('provided')),
  'react-native-blob-util': {},
  'react-native-bootsplash': {},
  'react-native-haptic-feedback': {},
  'react-native-image-picker': during(tap('Pictures/green.png')),
  'react-native-maps': after(placeholder),
  'react-native-purchases': {},
  'react-native-share': {},
  'react-native-video': after(placeholder),
  'react-native-view-shot': {},
  'react-native-vision-camera': after(latest('false undefined')),
  'react-native-webview': after(placeholder),
};
