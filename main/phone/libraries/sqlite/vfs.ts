import { randomFillSync, randomUUID } from 'node:crypto';
import fs from 'node:fs';
import path from 'node:path';
import type { Sqlite3Static } from '@sqlite.org/sqlite-wasm';
import type { Storage } from '../../storage.ts';
import { FileLocks, LOCK } from './locks.ts';

const MAX_PATH = 1024;
const SECTOR_BYTES = 4096;
const SHM = { unlock: 1, exclusive: 8, slots: 8 };
/** The start of 1970 on SQLite's clock, which counts from the first Julian day. */
const UNIX_EPOCH_MS = 210_866_760_000_000;

/** What the connections to one file share. */
interface Shared {
  locks: FileLocks;
  /** The regions of the write-ahead log's index. They live in memory: the next run rebuilds them from the log. */
  regions: number[];
  mappers: Set<OpenFile>;
}

interface OpenFile extends Shared {
  descriptor: number;
  /** The host's path, for a file that goes when it is closed. */
  temporary?: string;
}

/** A failure of the host's file system is a result code to SQLite. Nothing else is expected. */
function orCode(code: number, work: () => number | void): number {
  try {
    return work() ?? 0;
  } catch (error) {
    if ((error as NodeJS.ErrnoException).syscall) return code;
    throw error;
  }
}

function fileMethods({ capi, wasm }: Sqlite3Static, files: Map<number, OpenFile>) {
  const fileAt = (pointer: number) => files.get(pointer) as OpenFile;
  const memory = (pointer: number, length: number) => wasm.heap8u().subarray(pointer, pointer + length);
  const on = (pointer: number, work: (descriptor: number) => number | void) =>
    orCode(capi.SQLITE_IOERR, () => work(fileAt(pointer).descriptor));
  return {
    xRead: (pointer: number, buffer: number, length: number, offset: number) =>
      on(pointer, (descriptor) => {
        const read = fs.readSync(descriptor, memory(buffer, length).fill(0), 0, length, Number(offset));
        return read < length ? capi.SQLITE_IOERR_SHORT_READ : 0;
      }),
    xWrite: (pointer: number, buffer: number, length: number, offset: number) =>
      on(pointer, (descriptor) =>
        fs.writeSync(descriptor, memory(buffer, length), 0, length, Number(offset)) < length ? capi.SQLITE_FULL : 0,
      ),
    xTruncate: (pointer: number, size: number) => on(pointer, (file) => fs.ftruncateSync(file, Number(size))),
    xFileSize: (pointer: number, out: number) =>
      on(pointer, (descriptor) => void wasm.poke(out, fs.fstatSync(descriptor).size, 'i64')),
    // What is written outlasts the app's process without this. Only the host's own crash could lose it.
    xSync: () => 0,
    xLock: (pointer: number, level: number) =>
      fileAt(pointer).locks.raise(fileAt(pointer), level) ? 0 : capi.SQLITE_BUSY,
    xUnlock(pointer: number, level: number) {
      fileAt(pointer).locks.lower(fileAt(pointer), level);
      return 0;
    },
    xCheckReservedLock(pointer: number, out: number) {
      wasm.poke(out, Number(fileAt(pointer).locks.isReserved), 'i32');
      return 0;
    },
    xFileControl: () => capi.SQLITE_NOTFOUND,
    xSectorSize: () => SECTOR_BYTES,
    xDeviceCharacteristics: () => capi.SQLITE_IOCAP_POWERSAFE_OVERWRITE,
    xShmMap(pointer: number, region: number, size: number, mayGrow: number, out: number) {
      const { regions, mappers } = fileAt(pointer);
      mappers.add(fileAt(pointer));
      while (regions.length <= region && mayGrow !== 0) {
        const start = wasm.alloc(size);
        memory(start, size).fill(0);
        regions.push(start);
      }
      wasm.pokePtr(out, regions[region] ?? 0);
      return 0;
    },
    xShmLock(pointer: number, first: number, count: number, flags: number) {
      const file = fileAt(pointer);
      if (flags & SHM.unlock) file.locks.releaseSlots(file, first, count);
      else if (!file.locks.takeSlots(file, first, count, Boolean(flags & SHM.exclusive))) return capi.SQLITE_BUSY;
      return 0;
    },
    xShmBarrier() {},
    xShmUnmap(pointer: number) {
      const file = fileAt(pointer);
      file.locks.releaseSlots(file, 0, SHM.slots);
      file.mappers.delete(file);
      if (!file.mappers.size) for (const region of file.regions.splice(0)) wasm.dealloc(region);
      return 0;
    },
    xClose(pointer: number) {
      const file = fileAt(pointer);
      files.delete(pointer);
      file.locks.lower(file, LOCK.none);
      return orCode(capi.SQLITE_IOERR, () => {
        fs.closeSync(file.descriptor);
        if (file.temporary) fs.rmSync(file.temporary, { force: true });
      });
    },
  };
}

/** Makes the phone's file system the only one that SQLite has, so that not even `ATTACH` leads out of it. */
export function installPhoneFiles(sqlite: Sqlite3Static, storage: Storage): void {
  const { capi, wasm } = sqlite;
  const files = new Map<number, OpenFile>();
  const byPath = new Map<string, Shared>();
  const nameAt = (pointer: number) => wasm.cstrToJs(pointer) ?? `${storage.appFolder}/${randomUUID()}`;
  const io = Object.assign(new capi.sqlite3_io_methods(), { $iVersion: 2 });
  const vfs = Object.assign(new capi.sqlite3_vfs(), {
    $iVersion: 2,
    $szOsFile: new capi.sqlite3_file().structInfo.sizeof,
    $mxPathname: MAX_PATH,
  });
  const methods = {
    xOpen: (_vfs: number, name: number, pointer: number, flags: number, outFlags: number) =>
      orCode(capi.SQLITE_CANTOPEN, () => {
        // The one field of `sqlite3_file` is its methods, which must stay null if the file does not open.
        wasm.pokePtr(pointer, 0);
        const file = storage.hostPath(nameAt(name));
        const { O_RDWR, O_CREAT } = fs.constants;
        const descriptor = fs.openSync(file, O_RDWR | (flags & capi.SQLITE_OPEN_CREATE ? O_CREAT : 0), 0o600);
        const shared = byPath.get(file) ?? { locks: new FileLocks(), regions: [], mappers: new Set() };
        byPath.set(file, shared);
        files.set(pointer, {
          ...shared,
          descriptor,
          temporary: flags & capi.SQLITE_OPEN_DELETEONCLOSE ? file : undefined,
        });
        wasm.pokePtr(pointer, io.pointer);
        if (outFlags) wasm.poke(outFlags, flags, 'i32');
      }),
    xDelete: (_vfs: number, name: number) => orCode(capi.SQLITE_IOERR_DELETE, () => storage.remove(nameAt(name))),
    xAccess(_vfs: number, name: number, _flags: number, out: number) {
      wasm.poke(out, Number(fs.existsSync(storage.hostPath(nameAt(name)))), 'i32');
      return 0;
    },
    xFullPathname: (_vfs: number, name: number, room: number, out: number) =>
      orCode(capi.SQLITE_CANTOPEN, () => {
        const bytes = Buffer.from(`${path.posix.resolve('/', nameAt(name))}\0`);
        return bytes.length > room ? capi.SQLITE_CANTOPEN : wasm.heap8u().set(bytes, out);
      }),
    xRandomness: (_vfs: number, length: number, out: number) =>
      randomFillSync(wasm.heap8u().subarray(out, out + length)).length,
    // Whoever holds the lock is on this thread, so waiting cannot help.
    xSleep: (_vfs: number, microseconds: number) => microseconds,
    xCurrentTimeInt64(_vfs: number, out: number) {
      wasm.poke(out, UNIX_EPOCH_MS + Date.now(), 'i64');
      return 0;
    },
    xGetLastError: () => 0,
  };
  sqlite.vfs.installVfs({
    io: { struct: io, methods: fileMethods(sqlite, files) },
    vfs: { struct: vfs, methods, name: 'phone', asDefault: true },
  });
}
