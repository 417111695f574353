import type { Library } from '../library.ts';

export const maskedView: Library = {
  package: '@react-native-masked-view/masked-view',
  versions: '*',
  widgets: { RNCMaskedView: { mask: ({ children }) => children[0], shown: ({ children }) => children.slice(1) } },
};
