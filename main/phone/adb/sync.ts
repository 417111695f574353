import { statSync } from 'node:fs';
import type { Storage } from '../storage.ts';
import { u32, type AdbStream } from './adbd.ts';

const CHUNK_BYTES = 64 * 1024;
const HEADER_BYTES = 8;
const MODE = { file: 0o100660, folder: 0o40771 };
/** These exist on every Android, whether or not anything was put there. */
const FOLDERS = /^\/(sdcard(\/Download)?|data\/local\/tmp)\/?$/;

/** The sync service, which is `adb pull` and `adb push`. */
export function serveSync(stream: AdbStream, storage: Storage): void {
  const reply = (id: string, ...parts: Buffer[]) => stream.write(Buffer.concat([Buffer.from(id), ...parts]));
  const sized = (id: string, data: Buffer) => reply(id, u32(data.length), data);
  let pending = Buffer.alloc(0);
  let upload: { path: string; chunks: Buffer[] } | undefined;

  function handle(request: string, data: Buffer): void {
    if (request === 'STAT') {
      const stats = statSync(storage.hostPath(data.toString()), { throwIfNoEntry: false });
      const isFolder = stats?.isDirectory() ?? FOLDERS.test(data.toString());
      reply(
        'STAT',
        isFolder ? u32(MODE.folder, 0, 0) : stats ? u32(MODE.file, stats.size, stats.mtimeMs / 1000) : u32(0, 0, 0),
      );
    } else if (request === 'RECV') {
      const file = storage.read(data.toString());
      for (let at = 0; at < file.length; at += CHUNK_BYTES) sized('DATA', file.subarray(at, at + CHUNK_BYTES));
      reply('DONE', u32(0));
    } else if (request === 'SEND') upload = { path: data.toString().replace(/,\d+$/, ''), chunks: [] };
    else if (request === 'DATA' && upload) upload.chunks.push(data);
    else if (request === 'DONE' && upload) {
      storage.write(upload.path, Buffer.concat(upload.chunks));
      upload = undefined;
      reply('OKAY', u32(0));
    } else if (request === 'QUIT') stream.end();
    else throw new Error(`unsupported request ${request}`);
  }

  stream.onData = (data) => {
    pending = Buffer.concat([pending, data]);
    try {
      while (pending.length >= HEADER_BYTES) {
        const request = pending.toString('latin1', 0, 4);
        // In the place of a length, DONE carries the file's time.
        const length = request === 'DONE' ? 0 : pending.readUInt32LE(4);
        if (length > CHUNK_BYTES) throw new Error('oversize message');
        if (pending.length < HEADER_BYTES + length) return;
        handle(request, pending.subarray(HEADER_BYTES, HEADER_BYTES + length));
        pending = pending.subarray(HEADER_BYTES + length);
      }
    } catch (error) {
      stream.onData = undefined;
      sized('FAIL', Buffer.from((error as Error).message));
      stream.end();
    }
  };
}
