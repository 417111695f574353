import { existsSync, mkdirSync, readFileSync, renameSync, rmSync, writeFileSync } from 'node:fs';
import path from 'node:path';

/** Strings by key, saved at each change. */
export class Store extends Map<string, string> {
  constructor(private readonly file: string) {
    super(existsSync(file) ? (JSON.parse(readFileSync(file, 'utf8')) as { entries: [string, string][] }).entries : []);
  }

  /** A run can be ended at any instant, so the file is replaced whole. */
  save(): void {
    mkdirSync(path.dirname(this.file), { recursive: true });
    writeFileSync(`${this.file}.new`, JSON.stringify({ version: 1, entries: [...this] }));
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
