import { asyncMethods, noop, type NativeModule, type NativeModules } from '../modules/host.ts';
import type { Head } from '../net/network.ts';
import type { Run } from '../run/run.ts';
import type { BaseClasses } from './classes.ts';
import { childOf, Files, mimeTypeOf, nameOf, type CreateOptions, type WriteOptions } from './files.ts';

interface DownloadOptions {
  headers?: Record<string, string>;
  idempotent?: boolean;
}

export async function download({ network }: Run, url: string, { headers = {} }: DownloadOptions = {}) {
  let head: Head | undefined;
  const bytes = await network.request(
    { method: 'GET', url, headers: Object.entries(headers), withCookies: true },
    (received) => (head = received),
    noop,
  );
  return { bytes, status: head?.status ?? 0, headers: head?.headers };
}

/** The classes behind `File` and `Directory`. */
function currentApi(run: Run, files: Files, { SharedObject }: BaseClasses): NativeModule {
  const { copy, promise, global } = run.js;
  const declared = run.manifest?.packages['expo-file-system']?.expoModules ?? {};
  // Older versions copy and move at once.
  const copiesAtOnce = Object.values(declared).some(
    ({ classes }) => classes.FileSystemFile?.methods.copy?.isAsync === false,
  );
  const copying = copiesAtOnce ? (work: () => void) => work() : promise;
  const uris = new WeakMap<object, string>();

  class Entry extends SharedObject {
    constructor(uri: string) {
      super();
      uris.set(this, uri);
    }

    get uri(): string {
      return uris.get(this) ?? '';
    }
    get size() {
      return files.size(this.uri);
    }
    get modificationTime() {
      return files.stat(this.uri)?.mtimeMs ?? null;
    }
    get lastModified() {
      return this.modificationTime;
    }
    get creationTime() {
      return files.stat(this.uri)?.birthtimeMs ?? null;
    }

    validatePath() {
      if (!this.uri.startsWith('file:'))
        throw new global.Error(`${this.uri} is not a file: URI, the only kind that the virtual phone has.`);
    }

    info() {
      const { uri, size, modificationTime, creationTime } = this;
      return copy(
        files.stat(uri) ? { exists: true, uri, size, modificationTime, creationTime } : { exists: false, uri },
      );
    }

    delete() {
      files.remove(this.uri);
    }
    copySync(to: Entry, options?: CreateOptions) {
      files.copy(this.uri, destination(this.uri, to, options?.overwrite));
    }
    moveSync(to: Entry, options?: CreateOptions) {
      relocate(this, destination(this.uri, to, options?.overwrite));
    }
    copy(to: Entry, options?: CreateOptions) {
      return copying(() => this.copySync(to, options));
    }
    move(to: Entry, options?: CreateOptions) {
      return copying(() => this.moveSync(to, options));
    }
    rename(name: string) {
      relocate(this, childOf(this.uri.replace(/[^/]+\/?$/, ''), name));
    }
  }

  function relocate(entry: Entry, uri: string): void {
    files.move(entry.uri, uri);
    uris.set(entry, uri);
  }

  function destination(source: string, to: Entry, mayReplace?: boolean): string {
    const uri = files.stat(to.uri)?.isDirectory() ? childOf(to.uri, nameOf(source)) : to.uri;
    if (!mayReplace && files.stat(uri)) throw new global.Error(`Destination already exists: ${uri}`);
    return uri;
  }

  class FileSystemFile extends Entry {
    get exists() {
      return Boolean(files.stat(this.uri)?.isFile());
    }
    get md5() {
      return this.exists ? files.md5(this.uri) : null;
    }
    get type() {
      return mimeTypeOf(this.uri) ?? '';
    }
    create(options?: CreateOptions) {
      files.create(this.uri, 'file', options);
    }
    write(content: string | Uint8Array, options?: WriteOptions) {
      files.write(this.uri, content, options);
    }
    textSync() {
      return files.read(this.uri).toString();
    }
    base64Sync() {
      return files.read(this.uri).toString('base64');
    }
    bytesSync() {
      return new global.Uint8Array(files.read(this.uri));
    }
    text() {
      return promise(() => this.textSync());
    }
    base64() {
      return promise(() => this.base64Sync());
    }
    bytes() {
      return promise(() => this.bytesSync());
    }
  }

  class FileSystemDirectory extends Entry {
    override get uri() {
      return super.uri.replace(/\/?$/, '/');
    }
    get exists() {
      return Boolean(files.stat(this.uri)?.isDirectory());
    }
    create(options?: CreateOptions) {
      files.create(this.uri, 'folder', options);
    }

    createFile(name: string) {
      files.create(childOf(this.uri, name), 'file');
      return new FileSystemFile(childOf(this.uri, name));
    }

    createDirectory(name: string) {
      files.create(childOf(this.uri, name), 'folder');
      return new FileSystemDirectory(childOf(this.uri, name));
    }

    listAsRecords() {
      return copy(
        files
          .list(this.uri)
          .map((name) => childOf(this.uri, name))
          .map((uri) => ({ uri, isDirectory: files.stat(uri)?.isDirectory() })),
      );
    }
  }

  return {
    FileSystemFile,
    FileSystemDirectory,
    info: (uri: string) =>
      copy({ exists: Boolean(files.stat(uri)), isDirectory: files.stat(uri)?.isDirectory() ?? null }),
    downloadFileAsync: (url: string, to: Entry, options?: DownloadOptions) =>
      promise(async () => {
        const uri = destination(url, to, options?.idempotent);
        const { bytes, status } = await download(run, url, options);
        if (status >= 300) throw new Error(`Unable to download a file: response has status: ${status}`);
        files.write(uri, bytes);
        return uri;
      }),
  };
}

/** `expo-file-system/legacy`. */
function legacyApi(run: Run, files: Files): NativeModule {
  const methods = {
    getInfoAsync(uri: string, options?: { md5?: boolean }) {
      const stats = files.stat(uri);
      const details = stats && {
        size: files.size(uri),
        modificationTime: stats.mtimeMs / 1000,
        md5: options?.md5 ? files.md5(uri) : undefined,
      };
      return { uri, exists: Boolean(stats), isDirectory: Boolean(stats?.isDirectory()), ...details };
    },
    readAsStringAsync: (uri: string, options?: WriteOptions) =>
      files.read(uri).toString(options?.encoding === 'base64' ? 'base64' : 'utf8'),
    writeAsStringAsync: (uri: string, text: string, options?: WriteOptions) => files.write(uri, text, options),
    deleteAsync: (uri: string, options?: CreateOptions) => files.remove(uri, options?.idempotent),
    moveAsync: ({ from, to }: { from: string; to: string }) => files.move(from, to),
    copyAsync: ({ from, to }: { from: string; to: string }) => files.copy(from, to),
    makeDirectoryAsync: (uri: string, options?: CreateOptions) =>
      files.create(uri, 'folder', { ...options, idempotent: options?.intermediates }),
    readDirectoryAsync: files.list,
    getFreeDiskStorageAsync: () => files.space().free,
    getTotalDiskCapacityAsync: () => files.space().total,
    async downloadAsync(url: string, uri: string, options?: DownloadOptions) {
      const { bytes, ...response } = await download(run, url, options);
      files.write(uri, bytes);
      return { uri, ...response };
    },
  };
  return asyncMethods(run.js, methods);
}

/** expo-file-system, on the phone's own storage. */
export function fileSystemModules(run: Run, classes: BaseClasses): NativeModules {
  const files = new Files(run.storage);
  const folders = { documentDirectory: files.documents, cacheDirectory: files.cache, bundleDirectory: 'asset:///' };
  const current = { ...folders, ...currentApi(run, files, classes) };
  return {
    FileSystem: current,
    // Its name in SDK 53.
    FileSystemNext: current,
    ExponentFileSystem: { ...folders, ...legacyApi(run, files) },
  };
}
