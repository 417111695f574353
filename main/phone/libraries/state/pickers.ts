import { randomUUID } from 'node:crypto';
import { existsSync, readdirSync, statSync } from 'node:fs';
import path from 'node:path';
import { childOf, Files, mimeTypeOf } from '../../expo/files.ts';
import { asyncMethods } from '../../modules/host.ts';
import type { Run } from '../../run/run.ts';
import { showChoices } from '../../ui/dialog.ts';
import type { Library } from '../library.ts';
import { expoPermissionMethods } from './permissions.ts';

const SHARED_STORAGE = '/sdcard';
/** The newest files. */
const OFFERED = 100;

function offered({ storage }: Run, types: string[]): string[] {
  const root = storage.hostPath(SHARED_STORAGE);
  const fits = (name: string) =>
    types.some(
      (type) =>
        type === '*/*' ||
        (type.endsWith('/*') ? mimeTypeOf(name)?.startsWith(type.slice(0, -1)) : mimeTypeOf(name) === type),
    );
  return (existsSync(root) ? readdirSync(root, { recursive: true, encoding: 'utf8' }) : [])
    .map((name) => ({ name: name.replaceAll(path.sep, '/'), stats: statSync(path.join(root, name)) }))
    .filter(({ name, stats }) => stats.isFile() && fits(name) && !/^(Android\/|window_dump\.xml$)/.test(name))
    .sort((a, b) => b.stats.mtimeMs - a.stats.mtimeMs)
    .slice(0, OFFERED)
    .map(({ name }) => name);
}

/** Lets the user choose among the files under /sdcard. The answer is empty if they cancel. */
async function choose(run: Run, types: string[], isMultiple: boolean): Promise<string[]> {
  const names = offered(run, types);
  const title = names.length
    ? 'Choose a file'
    : `No such files. Add some with adb push FILE ${SHARED_STORAGE}/Download/`;
  const chosen = new Set<string>();
  for (;;) {
    const rows = names.map((name) => ({
      label: chosen.has(name) ? `${name} (chosen)` : name,
      selected: chosen.has(name),
    }));
    const choices = [...rows, { label: 'Cancel' }, ...(chosen.size ? [{ label: 'Done' }] : [])];
    const index =
      (await new Promise<number | undefined>((resolve) => showChoices(run.ui, title, choices, resolve))) ??
      names.length;
    const name = names[index];
    if (name === undefined) return index === names.length ? [] : [...chosen];
    if (!isMultiple) return [name];
    if (!chosen.delete(name)) chosen.add(name);
  }
}

/** The app gets a copy of each chosen file, in its cache. */
async function pick(run: Run, types: string[], isMultiple: boolean, cacheName: string) {
  const files = new Files(run.storage);
  return (await choose(run, types, isMultiple)).map((name) => {
    const source = `${SHARED_STORAGE}/${name}`;
    const uri = childOf(`${files.cache}${cacheName}`, `${randomUUID()}${path.posix.extname(name)}`);
    files.copy(source, uri);
    const lastModified = Math.round(files.stat(source)?.mtimeMs ?? 0);
    return { uri, name: path.posix.basename(name), size: files.size(uri), mimeType: mimeTypeOf(name), lastModified };
  });
}

/** Only pictures: the phone cannot read a video's size and length. */
async function pickImages(run: Run, isMultiple: boolean, wantsBase64?: boolean) {
  const picked = await pick(run, ['image/*'], isMultiple, 'ImagePicker');
  const describe = async ({ uri, name, size, mimeType }: (typeof picked)[number]) => ({
    uri,
    mimeType,
    fileName: name,
    fileSize: size,
    base64: wantsBase64 ? run.storage.read(uri).toString('base64') : null,
    ...(await run.ui.images.size(uri)),
  });
  return Promise.all(picked.map(describe));
}

const expoResult = (assets: object[]) => ({ canceled: assets.length === 0, assets: assets.length ? assets : null });

export const expoDocumentPicker: Library = {
  package: 'expo-document-picker',
  versions: '>=13',
  expoModules: (run) => ({
    ExpoDocumentPicker: asyncMethods(run.js, {
      getDocumentAsync: async ({ type, multiple }: { type: string[]; multiple: boolean }) =>
        expoResult(await pick(run, type, multiple, 'DocumentPicker')),
    }),
  }),
};

export const expoImagePicker: Library = {
  package: 'expo-image-picker',
  versions: '>=16',
  expoModules: (run) => ({
    ExponentImagePicker: {
      ...expoPermissionMethods(run, 'Camera', ['CAMERA']),
      // From Android 13 the system's picker needs none.
      ...expoPermissionMethods(run, 'MediaLibrary', [], () => ({ accessPrivileges: 'all' })),
      ...asyncMethods(run.js, {
        getPendingResultAsync: () => null,
        async launchImageLibraryAsync(options: Partial<Record<string, boolean>>) {
          if (options.allowsEditing) run.missing.note('cropping of picked images');
          const images = await pickImages(run, Boolean(options.allowsMultipleSelection), options.base64);
          return expoResult(
            images.map((image) => ({ ...image, type: 'image', assetId: null, duration: null, exif: null })),
          );
        },
      }),
    },
  }),
};

export const imagePicker: Library = {
  package: 'react-native-image-picker',
  versions: '>=7',
  modules(run) {
    const { js } = run;
    type Callback = (response: object) => void;
    const answer = (callback: Callback) => (response: object) => js.post(() => callback(js.copy(response)));
    return {
      ImagePicker: {
        launchCamera: (_options: object, callback: Callback) => answer(callback)({ errorCode: 'camera_unavailable' }),
        launchImageLibrary: (options: { selectionLimit: number; includeBase64: boolean }, callback: Callback) =>
          void pickImages(run, options.selectionLimit !== 1, options.includeBase64)
            .then((images) => images.map(({ mimeType, ...image }) => ({ ...image, type: mimeType })))
            .then((assets) => (assets.length ? { assets } : { didCancel: true }))
            .catch(({ message }: Error) => ({ errorCode: 'others', errorMessage: message }))
            .then(answer(callback)),
      },
    };
  },
};
