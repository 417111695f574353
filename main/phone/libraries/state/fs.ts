import { createHash } from 'node:crypto';
import { closeSync, mkdirSync, openSync, utimesSync, writeSync } from 'node:fs';
import path from 'node:path';
import { download } from '../../expo/file-system.ts';
import { Files } from '../../expo/files.ts';
import { asyncMethods, coded, oldStyleConstants } from '../../modules/host.ts';
import type { Run } from '../../run/run.ts';
import type { Library } from '../library.ts';

interface Download {
  jobId: number;
  fromUrl: string;
  toFile: string;
  headers: Record<string, string>;
}

const FILE_TYPE = { regular: 0, directory: 1 };
const BASE64 = { encoding: 'base64' };

/** Android's standard folders for this app. */
export function androidFolders({ storage: { appFolder }, plan }: Run) {
  const external = `/sdcard/Android/data/${plan.packageName}`;
  return {
    files: `${appFolder}/files`,
    cache: `${appFolder}/cache`,
    externalFiles: `${external}/files`,
    externalCache: `${external}/cache`,
  };
}

function methodsOf(run: Run, files: Files) {
  function stat(file: string) {
    const stats = files.stat(file);
    if (!stats) throw coded('ENOENT', `ENOENT: no such file or directory, open '${file}'`);
    const seconds = Math.floor(stats.mtimeMs / 1000);
    const type = stats.isDirectory() ? FILE_TYPE.directory : FILE_TYPE.regular;
    return { type, size: stats.size, mtime: seconds, ctime: seconds, originalFilepath: file };
  }
  const read = (file: string) => stat(file) && files.read(file);
  return {
    stat,
    exists: (file: string) => Boolean(files.stat(file)),
    readFile: (file: string) => read(file).toString('base64'),
    read: (file: string, length: number, start: number) => read(file).toString('base64', start, start + length),
    hash: (file: string, algorithm: string) => createHash(algorithm).update(read(file)).digest('hex'),
    writeFile: (file: string, content: string) => files.write(file, content, BASE64),
    appendFile: (file: string, content: string) => files.write(file, content, { ...BASE64, append: true }),
    write(file: string, content: string, start: number) {
      files.write(file, start < 0 ? content : '', { ...BASE64, append: true });
      if (start < 0) return;
      const descriptor = files.on(file, (hosted) => openSync(hosted, 'r+'));
      writeSync(descriptor, Buffer.from(content, 'base64'), 0, undefined, start);
      closeSync(descriptor);
    },
    mkdir: (folder: string) => void files.on(folder, (hosted) => mkdirSync(hosted, { recursive: true })),
    unlink: (file: string) => void (stat(file) && files.remove(file)),
    copyFile: (from: string, to: string) => files.copy(from, to),
    moveFile: (from: string, to: string) => files.move(from, to),
    touch: (file: string, ms: number) => files.on(file, (hosted) => utimesSync(hosted, ms / 1000, ms / 1000)),
    readDir: (folder: string) =>
      files
        .list(folder)
        .map((name) => ({ ...stat(path.posix.join(folder, name)), name, path: path.posix.join(folder, name) })),
    getFSInfo: () => ({ totalSpace: files.space().total, freeSpace: files.space().free }),
    async downloadFile({ jobId, fromUrl, toFile, headers }: Download) {
      const { bytes, status: statusCode, ...head } = await download(run, fromUrl, { headers });
      if (statusCode >= 300) return { jobId, statusCode, bytesWritten: 0 };
      const contentLength = bytes.length;
      files.write(toFile, bytes);
      run.js.emit('DownloadBegin', { jobId, statusCode, contentLength, headers: head.headers });
      run.js.emit('DownloadProgress', { jobId, contentLength, bytesWritten: contentLength });
      // The library stops listening once it has the answer.
      await new Promise((resolve) => run.js.post(() => resolve(undefined)));
      return { jobId, statusCode, bytesWritten: contentLength };
    },
  };
}

export const reactNativeFs: Library = {
  package: 'react-native-fs',
  versions: '2',
  modules(run) {
    const folders = androidFolders(run);
    const paths = {
      Document: folders.files,
      Caches: folders.cache,
      Temporary: folders.cache,
      External: folders.externalFiles,
      ExternalCaches: folders.externalCache,
      ExternalStorage: '/sdcard',
      Download: '/sdcard/Download',
      Pictures: '/sdcard/Pictures',
    };
    for (const folder of Object.values(paths)) mkdirSync(run.storage.hostPath(folder), { recursive: true });
    const constants = Object.entries(paths).map(([name, folder]) => [`RNFS${name}DirectoryPath`, folder] as const);
    return {
      RNFSManager: {
        ...oldStyleConstants(run.js, {
          ...Object.fromEntries(constants),
          RNFSFileTypeRegular: FILE_TYPE.regular,
          RNFSFileTypeDirectory: FILE_TYPE.directory,
        }),
        ...asyncMethods(run.js, methodsOf(run, new Files(run.storage))),
      },
    };
  },
};
