import { noop } from '../modules/host.ts';
import type { Library } from './library.ts';

/** @react-native-community/netinfo. It follows airplane mode, and claims no details of a radio. */
export const netInfo: Library = {
  package: '@react-native-community/netinfo',
  versions: '>=9',
  modules({ js, ui }) {
    const state = () => {
      const { online } = ui.handset.config;
      return {
        type: online ? 'wifi' : 'none',
        isConnected: online,
        isInternetReachable: online,
        isWifiEnabled: online,
        details: online ? { isConnectionExpensive: false } : null,
      };
    };
    let wasOnline = state().isConnected;
    ui.on('configuration', () => {
      const now = state();
      if (now.isConnected === wasOnline) return;
      wasOnline = now.isConnected;
      js.emit('netInfo.networkStatusDidChange', now);
    });
    return { RNCNetInfo: { configure: noop, getCurrentState: () => js.resolved(state()) } };
  },
};
