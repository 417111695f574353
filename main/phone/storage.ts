import { existsSync, mkdirSync, readFileSync, renameSync, rmSync, writeFileSync } from 'node:fs';
import path from 'node:path';

const STORE_VERSION = 1;

/** A store that cannot be read is an error and not empty, because the next save would destroy it. */
function readEntries(file: string): [string, string][] {
  if (!existsSync(file)) return [];
  const { version, entries } = JSON.parse(readFileSync(file, 'utf8')) as {
    version?: number;
    entries?: [string, string][];
  };
  if (version === STORE_VERSION && Array.isArray(entries)) return entries;
  throw new Error(
    `${path.basename(file)} in the phone's data folder is not of version ${STORE_VERSION}. Upgrade Appglass, or give another --data-dir.`,
  );
}

/** Strings by key, saved at each change. */
export class Store extends Map<string, string> {
  constructor(private readonly file: string) {
    super(readEntries(file));
  }

  get exists(): boolean {
    return existsSync(this.file);
  }

  /** Empties it and deletes its file. False if there was none. */
  destroy(): boolean {
    const existed = this.exists;
    this.clear();
    rmSync(this.file, { force: true });
    return existed;
  }

  /** A run can be ended at any instant, so the file is replaced whole. */
  save(): void {
    mkdirSync(path.dirname(this.file), { recursive: true });
    writeFileSync(`${this.file}.new`, JSON.stringify({ version: STORE_VERSION, entries: [...this] }), { mode: 0o600 });
    renameSync(`${this.file}.new`, this.file);
  }
}

/** The phone's file system: a folder of the host, which adb and each run of the app share. */
export class Storage {
  /** The app's private folder, as the phone names it. */
  readonly appFolder: string;

  constructor(
    readonly root: string,
    packageName: string,
  ) {
    this.appFolder = `/data/user/0/${packageName}`;
  }

  /** The host's path for a path or `file:` URI of the phone. It never leads out of the root. */
  hostPath(location: string): string {
    const onPhone = location.startsWith('file:') ? decodeURIComponent(new URL(location).pathname) : location;
    return path.join(this.root, path.posix.resolve('/', onPhone.replaceAll('\\', '/')));
  }

  read(location: string): Buffer {
    try {
      return readFileSync(this.hostPath(location));
    } catch {
      // The host's own error would name the host's path.
      throw new Error(`${location}: No such file or directory`);
    }
  }

  write(location: string, data: string | Uint8Array): void {
    mkdirSync(path.dirname(this.hostPath(location)), { recursive: true });
    writeFileSync(this.hostPath(location), data);
  }

  remove(location: string): void {
    rmSync(this.hostPath(location), { recursive: true, force: true });
  }

  store(name: string): Store {
    return new Store(this.hostPath(`${this.appFolder}/shared_prefs/${name}.json`));
  }
}
