import { createHash, randomBytes, randomFillSync, randomUUID, type BinaryToTextEncoding } from 'node:crypto';
import { asyncMethods } from '../../modules/host.ts';
import type { Library } from '../library.ts';

const hasher = (algorithm: string) => createHash(algorithm.replace('-', '').toLowerCase());
const bytesOf = (data: ArrayBufferView | ArrayBuffer) =>
  ArrayBuffer.isView(data) ? Buffer.from(data.buffer, data.byteOffset, data.byteLength) : Buffer.from(data);

const digestString = (algorithm: string, text: string, { encoding }: { encoding: BinaryToTextEncoding }) =>
  hasher(algorithm).update(text).digest(encoding);

export const expoCrypto: Library = {
  package: 'expo-crypto',
  versions: '>=14',
  expoModules: ({ js }) => ({
    ExpoCrypto: {
      digestString,
      randomUUID: () => randomUUID(),
      getRandomValues: (array: ArrayBufferView) => void randomFillSync(bytesOf(array)),
      getRandomBase64String: (length: number) => randomBytes(length).toString('base64'),
      digest: (algorithm: string, output: ArrayBufferView, data: ArrayBufferView) =>
        void hasher(algorithm).update(bytesOf(data)).digest().copy(bytesOf(output)),
      ...asyncMethods(js, {
        digestStringAsync: digestString,
        getRandomBase64StringAsync: (length: number) => randomBytes(length).toString('base64'),
      }),
    },
  }),
};

export const getRandomValues: Library = {
  package: 'react-native-get-random-values',
  versions: '>=1.9',
  modules: () => ({
    RNGetRandomValues: { getRandomBase64: (length: number) => randomBytes(length).toString('base64') },
  }),
};
