import { createHash } from 'node:crypto';
import fs from 'node:fs';
import path from 'node:path';
import type { Storage } from '../storage.ts';

export interface WriteOptions {
  encoding?: string;
  append?: boolean;
}

export interface CreateOptions {
  intermediates?: boolean;
  overwrite?: boolean;
  idempotent?: boolean;
}

/** File operations by `file:` URI, which both generations of expo-file-system share. */
export class Files {
  readonly documents: string;
  readonly cache: string;

  constructor(private readonly storage: Storage) {
    this.documents = `file://${storage.appFolder}/files/`;
    this.cache = `file://${storage.appFolder}/cache/`;
  }

  /** Runs an operation on the host's paths, and keeps them out of its errors. */
  on<T>(uri: string, work: (hostPath: string) => T): T {
    for (const folder of [this.documents, this.cache]) fs.mkdirSync(this.storage.hostPath(folder), { recursive: true });
    try {
      return work(this.storage.hostPath(uri));
    } catch (error) {
      throw new Error((error as Error).message.replaceAll(this.storage.root, ''), { cause: error });
    }
  }

  stat = (uri: string): fs.Stats | undefined => this.on(uri, (file) => fs.statSync(file, { throwIfNoEntry: false }));
  read = (uri: string): Buffer => this.on(uri, (file) => fs.readFileSync(file));
  list = (uri: string): string[] => this.on(uri, (folder) => fs.readdirSync(folder));
  md5 = (uri: string): string => createHash('md5').update(this.read(uri)).digest('hex');
  remove = (uri: string, force = false): void => this.on(uri, (file) => fs.rmSync(file, { recursive: true, force }));
  copy = (from: string, to: string): void =>
    this.on(from, (file) => fs.cpSync(file, this.storage.hostPath(to), { recursive: true }));
  move = (from: string, to: string): void => this.on(from, (file) => fs.renameSync(file, this.storage.hostPath(to)));

  size(uri: string): number {
    const stats = this.stat(uri);
    return stats?.isDirectory()
      ? this.list(uri).reduce((sum, name) => sum + this.size(childOf(uri, name)), 0)
      : (stats?.size ?? 0);
  }

  write(uri: string, content: string | Uint8Array, { encoding, append }: WriteOptions = {}): void {
    const bytes =
      typeof content === 'string' ? Buffer.from(content, encoding === 'base64' ? 'base64' : 'utf8') : content;
    this.on(uri, (file) => fs.writeFileSync(file, bytes, { flag: append ? 'a' : 'w' }));
  }

  create(uri: string, kind: 'file' | 'folder', { intermediates, overwrite, idempotent }: CreateOptions = {}): void {
    if (overwrite) this.remove(uri, true);
    if (idempotent && this.stat(uri)) return;
    this.on(uri, (target) => {
      if (intermediates) fs.mkdirSync(path.dirname(target), { recursive: true });
      if (kind === 'file') fs.writeFileSync(target, '', { flag: 'wx' });
      else fs.mkdirSync(target);
    });
  }

  space(): { total: number; free: number } {
    const { blocks, bavail, bsize } = this.on(this.documents, (folder) => fs.statfsSync(folder));
    return { total: blocks * bsize, free: bavail * bsize };
  }
}

export const childOf = (folder: string, name: string): string =>
  `${folder.replace(/\/$/, '')}/${encodeURIComponent(name)}`;
export const nameOf = (uri: string): string => decodeURIComponent(path.posix.basename(new URL(uri).pathname));

const MIME_TYPES: Partial<Record<string, string>> = {
  csv: 'text/csv',
  html: 'text/html',
  md: 'text/markdown',
  txt: 'text/plain',
  gif: 'image/gif',
  jpeg: 'image/jpeg',
  jpg: 'image/jpeg',
  png: 'image/png',
  webp: 'image/webp',
  mp3: 'audio/mpeg',
  mp4: 'video/mp4',
  json: 'application/json',
  pdf: 'application/pdf',
  zip: 'application/zip',
};

export const mimeTypeOf = (name: string): string | undefined =>
  MIME_TYPES[path.posix.extname(name).slice(1).toLowerCase()];
