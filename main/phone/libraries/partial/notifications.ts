import { asyncMethods } from '../../modules/host.ts';
import { expoPermissionMethods, isGranted } from '../state/permissions.ts';
import { acknowledging, partial } from './partial.ts';

// The phone shows no notification, so none has opened the app, and none is waiting.

const POST = 'POST_NOTIFICATIONS';
const none = () => [];

const expoNotifications = partial('expo-notifications', {
  expoModules(run) {
    const { js } = run;
    const channels = new Map<string, object>();
    return {
      ExpoNotificationPermissionsModule: expoPermissionMethods(run, '', [POST]),
      ExpoNotificationsEmitter: {
        getLastNotificationResponse: () => null,
        ...asyncMethods(js, { getLastNotificationResponseAsync: () => null }),
      },
      NotificationsServerRegistrationModule: asyncMethods(js, { getRegistrationInfoAsync: () => null }),
      ExpoNotificationPresenter: asyncMethods(js, { getPresentedNotificationsAsync: none }),
      ExpoNotificationScheduler: asyncMethods(js, { getAllScheduledNotificationsAsync: none }),
      // These are a launcher's answers when it shows no badges.
      ExpoBadgeModule: asyncMethods(js, { getBadgeCountAsync: () => 0, setBadgeCountAsync: () => false }),
      ExpoNotificationChannelManager: asyncMethods(js, {
        setNotificationChannelAsync: (id: string, channel: object) => channels.set(id, { ...channel, id }).get(id),
        getNotificationChannelAsync: (id: string) => channels.get(id) ?? null,
        getNotificationChannelsAsync: () => [...channels.values()],
        deleteNotificationChannelAsync: (id: string) => void channels.delete(id),
      }),
    };
  },
});

const notifee = partial('@notifee/react-native', {
  modules(run) {
    const settings = () => ({ authorizationStatus: Number(isGranted(run, POST)), android: { alarm: 0 } });
    return {
      NotifeeApiModule: {
        ...acknowledging(
          run,
          'NotifeeApiModule',
          null,
          'createChannel',
          'createChannelGroup',
          'cancelAllNotificationsWithIds',
        ),
        ...asyncMethods(run.js, {
          getInitialNotification: () => null,
          getDisplayedNotifications: none,
          getTriggerNotifications: none,
          getTriggerNotificationIds: none,
          getNotificationSettings: settings,
          requestPermission: () => run.requestPermission(`android.permission.${POST}`).then(settings),
        }),
      },
    };
  },
});

const firebaseMessaging = partial('@react-native-firebase/messaging', {
  modules(run) {
    const module = () =>
      asyncMethods(run.js, { getInitialNotification: () => null, hasPermission: () => Number(isGranted(run, POST)) });
    return { RNFBMessagingModule: module(), NativeRNFBTurboMessaging: module() };
  },
});

export const NOTIFICATION_LIBRARIES = [expoNotifications, notifee, firebaseMessaging];
