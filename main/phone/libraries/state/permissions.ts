import { asyncMethods, type NativeModule } from '../../modules/host.ts';
import type { Run } from '../../run/run.ts';
import type { Library } from '../library.ts';

const fullName = (name: string) => `android.permission.${name}`;

export const isGranted = ({ ui }: Run, name: string): boolean => ui.handset.config.permissions.includes(fullName(name));

/** How Expo reports some permissions that are asked for together. One that was never asked for is undetermined. */
export function expoPermission(run: Run, names: string[]) {
  const granted = names.every((name) => isGranted(run, name));
  const asked = run.storage.store('asked-permissions');
  const status = granted ? 'granted' : names.some((name) => asked.has(name)) ? 'denied' : 'undetermined';
  return { status, granted, canAskAgain: true, expires: 'never' };
}

export async function askExpoPermission(run: Run, names: string[]) {
  const asked = run.storage.store('asked-permissions');
  for (const name of names) asked.set(name, '');
  asked.save();
  await run.requestPermission(...names.map(fullName));
  return expoPermission(run, names);
}

/** The pair `get…PermissionsAsync` and `request…PermissionsAsync`, with `what` in the middle. */
export const expoPermissionMethods = (
  run: Run,
  what: string,
  names: string[],
  details = (): object => ({}),
): NativeModule =>
  asyncMethods(run.js, {
    [`get${what}PermissionsAsync`]: () => ({ ...expoPermission(run, names), ...details() }),
    [`request${what}PermissionsAsync`]: async () => ({ ...(await askExpoPermission(run, names)), ...details() }),
  });

export const permissions: Library = {
  package: 'react-native-permissions',
  versions: '>=4',
  modules(run) {
    const statusOf = (name: string, isHeld: boolean) =>
      name.startsWith('ios.') ? 'unavailable' : isHeld ? 'granted' : 'denied';
    const check = (name: string) => statusOf(name, run.ui.handset.config.permissions.includes(name));
    const request = async (name: string) =>
      statusOf(name, !name.startsWith('ios.') && (await run.requestPermission(name)));
    return {
      RNPermissions: asyncMethods(run.js, {
        check,
        request,
        checkMultiple: (names: string[]) => Object.fromEntries(names.map((name) => [name, check(name)])),
        async requestMultiple(names: string[]) {
          const statuses: Record<string, string> = {};
          for (const name of names) statuses[name] = await request(name);
          return statuses;
        },
        checkNotifications: () => ({ status: check(fullName('POST_NOTIFICATIONS')), settings: {} }),
        requestNotifications: async () => ({ status: await request(fullName('POST_NOTIFICATIONS')), settings: {} }),
        shouldShowRequestRationale: () => false,
        canScheduleExactAlarms: () => false,
        canUseFullScreenIntent: () => false,
      }),
    };
  },
};
