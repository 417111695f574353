import { asyncMethods, coded, oldStyleConstants } from '../../modules/host.ts';
import type { Store } from '../../storage.ts';
import type { Library } from '../library.ts';

interface Options {
  service?: string;
  server?: string;
}

const CIPHER = 'KeystoreAESGCM_NoAuth';

/** Values outlast the process. They are not encrypted, and the phone has no passcode and no biometrics. */
export const keychain: Library = {
  package: 'react-native-keychain',
  versions: '>=9',
  modules({ js, storage }) {
    let opened: Store | undefined;
    const store = () => (opened ??= storage.store('keychain'));
    const serviceOf = (options?: Options | null) => options?.service ?? '';
    // On Android a server's name is just another service.
    const serverOf = (given: Options | string) => (typeof given === 'string' ? given : (given.server ?? ''));
    function set(service: string, username: string, password: string) {
      if (!username || !password)
        throw coded('E_EMPTY_PARAMETERS', 'The user name and the password must not be empty.');
      store().set(service, JSON.stringify({ username, password })).save();
      return { service, storage: CIPHER };
    }
    const get = (service: string) =>
      store().has(service) && { ...(JSON.parse(store().get(service)!) as object), service, storage: CIPHER };
    function reset(service: string) {
      if (store().delete(service)) store().save();
      return true;
    }
    const levels = ['ANY', 'SECURE_SOFTWARE', 'SECURE_HARDWARE'].map((level) => [`SECURITY_LEVEL_${level}`, level]);
    return {
      RNKeychainManager: {
        ...oldStyleConstants(js, Object.fromEntries(levels) as object),
        ...asyncMethods(js, {
          setGenericPasswordForOptions: (options: Options, user: string, password: string) =>
            set(serviceOf(options), user, password),
          getGenericPasswordForOptions: (options: Options) => get(serviceOf(options)),
          hasGenericPasswordForOptions: (options: Options) => store().has(serviceOf(options)),
          resetGenericPasswordForOptions: (options: Options) => reset(serviceOf(options)),
          getAllGenericPasswordServices: () => [...store().keys()],
          setInternetCredentialsForServer: set,
          getInternetCredentialsForServer: get,
          hasInternetCredentialsForOptions: (options: Options) => store().has(serverOf(options)),
          resetInternetCredentialsForOptions: (options: Options) => reset(serverOf(options)),
          getSupportedBiometryType: () => null,
          getSecurityLevel: () => 'SECURE_SOFTWARE',
          isPasscodeAuthAvailable: () => false,
          canCheckAuthentication: () => false,
        }),
      },
    };
  },
};

export const expoSecureStore: Library = {
  package: 'expo-secure-store',
  versions: '>=14',
  expoModules({ js, storage }) {
    let opened: Store | undefined;
    const store = () => (opened ??= storage.store('secure-store'));
    const keyOf = (key: string, options?: { keychainService?: string }) => `${options?.keychainService ?? ''}/${key}`;
    const get = (...key: Parameters<typeof keyOf>) => store().get(keyOf(...key)) ?? null;
    const set = (value: string, ...key: Parameters<typeof keyOf>) =>
      store()
        .set(keyOf(...key), value)
        .save();
    const remove = (...key: Parameters<typeof keyOf>) => void (store().delete(keyOf(...key)) && store().save());
    return {
      ExpoSecureStore: {
        getValueWithKeySync: get,
        setValueWithKeySync: set,
        canUseBiometricAuthentication: () => false,
        ...asyncMethods(js, { getValueWithKeyAsync: get, setValueWithKeyAsync: set, deleteValueWithKeyAsync: remove }),
      },
    };
  },
};
