import { existsSync } from 'node:fs';
import path from 'node:path';
import { unescape } from 'node:querystring';
import { fileURLToPath } from 'node:url';
import type { StackFrame } from '../../../shared/timeline/log.ts';

const FRAME = /^#\d+ +(.+) \((\S+?):(\d+)(?::(\d+))?\)$/;
const NOT_A_PLACE = /^(#\d+ +.*\(.*\)|<asynchronous suspension>)$/;
const PACKAGES = /[\\/](\.pub-cache|Pub[\\/]Cache|packages[\\/]flutter)[\\/]/;
const MAX_FRAMES = 50;

/** Turns Dart's URIs into paths from the project's folder. */
export class SourcePaths {
  /** The `file:` URI of the entry point, where the VM knows it. */
  entryFile?: string;
  readonly #package?: string;

  constructor(private readonly entryUri: string) {
    this.#package = /^package:(\w+)\//.exec(entryUri)?.[1];
  }

  get appName(): string {
    return this.#package ?? path.posix.basename(unescape(this.entryUri), '.dart');
  }

  /** Known for a package whose entry point is a file of this machine. */
  get projectRoot(): string | undefined {
    const root = this.#rootUri;
    if (!(process.platform === 'win32' ? /^file:\/\/\/\w:/ : /^file:\/\/\//).test(root)) return undefined;
    const folder = path.resolve(fileURLToPath(root));
    return existsSync(path.join(folder, 'pubspec.yaml')) ? folder : undefined;
  }

  get #rootUri(): string {
    return (this.entryFile ?? this.entryUri).replace(/(\/(lib|bin)(?!.*\/(lib|bin)\/)\/.*|\/[^/]*)$/, '/');
  }

  shorten(uri: string): string {
    const ownPackage = `package:${this.#package}/`;
    if (uri.startsWith(ownPackage)) return `lib/${uri.slice(ownPackage.length)}`;
    const root = this.#rootUri;
    if (!uri.startsWith('file:')) return uri;
    return unescape(uri.startsWith(root) ? uri.slice(root.length) : uri.replace(/^file:\/\/(\/(?=\w:))?/, ''));
  }

  frame(name: string, uri: string, line: number, column = 1): StackFrame {
    const file = this.shorten(uri);
    return {
      name,
      file,
      line,
      column: column - 1,
      mapped: true,
      library: /^(dart|package|org-dartlang-\w+):/.test(file) || PACKAGES.test(file),
    };
  }

  /** Takes the frames of a printed stack trace out of `text`. */
  splitStack(text: string): { message: string; stack?: StackFrame[] } {
    const lines = text.split(/\r?\n/);
    const stack = lines.flatMap((line) => {
      const [, name, uri = '', row, column] = FRAME.exec(line) ?? [];
      return name ? this.frame(name, uri, Number(row), Number(column ?? 1)) : [];
    });
    const message = lines
      .filter((line) => !NOT_A_PLACE.test(line))
      .join('\n')
      .trimEnd();
    return { message, stack: stack.length ? stack.slice(0, MAX_FRAMES) : undefined };
  }
}
