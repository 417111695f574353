import type { NetworkApi } from '../../../shared/probe/network.ts';
import type { ProbeContext } from '../context.ts';
import { swap } from '../hooks.ts';
import { quietly } from '../quietly.ts';
import type { Rules } from './rules.ts';

interface NetInfoState {
  isConnected: boolean | null;
}

interface NativeInterface {
  getCurrentState(requested?: string): Promise<NetInfoState>;
  eventEmitter: { emit(event: string, state: NetInfoState): void };
}

const PACKAGE = '@react-native-community/netinfo';
const CHANGE_EVENT = 'netInfo.networkStatusDidChange';
const OFFLINE = { type: 'none', isConnected: false, isInternetReachable: false, details: null };

/** Makes NetInfo follow the offline condition, by standing in for its native module. */
export function createNetInfo(
  { modules, hooks }: ProbeContext,
  rules: Rules,
): { update(): void; read: NetworkApi['readNetInfo'] } {
  let restore: (() => void) | undefined;

  function findNative(): NativeInterface | undefined {
    let found: NativeInterface | undefined;
    modules.each((name, module) => {
      if (module.isInitialized && name.includes(PACKAGE) && /\/internal\/nativeInterface\.[jt]s$/.test(name))
        found = (module.publicModule.exports as { default?: NativeInterface }).default;
    });
    return found;
  }

  function goOffline(native: NativeInterface): void {
    const undo = swap(native, 'getCurrentState', 'value', () => Promise.resolve(OFFLINE));
    restore = () => {
      restore = undefined;
      undo();
      void native.getCurrentState().then((state) => restore || native.eventEmitter.emit(CHANGE_EVENT, state));
    };
    native.eventEmitter.emit(CHANGE_EVENT, OFFLINE);
  }

  function update(): void {
    quietly(() => {
      if (!hooks.areIn || rules.settings.condition?.mode !== 'offline') return restore?.();
      const native = restore ? undefined : findNative();
      if (native) goOffline(native);
    });
  }

  hooks.add(() => {
    update();
    return update;
  });

  return {
    update,
    read() {
      const netInfo = quietly(() => modules.require(PACKAGE) as { fetch(): Promise<NetInfoState> });
      if (!netInfo) return Promise.resolve(null);
      // A native call answers after the one that `restore` made.
      return Promise.resolve(findNative()?.getCurrentState())
        .then(() => netInfo.fetch())
        .then(({ isConnected }) => ({ isConnected }));
    },
  };
}
