import { asyncMethods, noops } from '../../modules/host.ts';
import type { Run } from '../../run/run.ts';
import type { Library } from '../library.ts';
import { watch } from './watch.ts';

const textOf = ({ ui }: Run) => ui.handset.config.clipboard;

/** It holds text only. */
export const expoClipboard: Library = {
  package: 'expo-clipboard',
  versions: '>=7',
  expoModules(run, linked) {
    watch(
      run,
      ({ clipboard }) => clipboard,
      () => linked.emitExpo('ExpoClipboard', 'onClipboardChanged', { contentTypes: ['plain-text'] }),
    );
    return {
      ExpoClipboard: asyncMethods(run.js, {
        getStringAsync: () => textOf(run),
        hasStringAsync: () => textOf(run) !== '',
        setStringAsync(text: string) {
          run.setClipboard(text);
          return true;
        },
        getImageAsync: () => null,
        hasImageAsync: () => false,
      }),
    };
  },
};

export const communityClipboard: Library = {
  package: '@react-native-clipboard/clipboard',
  versions: '>=1.14',
  modules(run) {
    watch(
      run,
      ({ clipboard }) => clipboard,
      () => run.js.emit('RNCClipboard_TEXT_CHANGED'),
    );
    return {
      RNCClipboard: {
        ...noops('setListener', 'removeListener'),
        ...asyncMethods(run.js, {
          getString: () => textOf(run),
          hasString: () => textOf(run) !== '',
          getImage: () => '',
        }),
        setString: run.setClipboard,
      },
    };
  },
};
