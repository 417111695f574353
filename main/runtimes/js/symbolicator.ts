import path from 'node:path';
import type { StackFrame } from '../../../shared/timeline/log.ts';
import type { Call } from '../../base/call.ts';
import { isTransient } from '../../base/errors.ts';
import { isRequestFailure } from '../../base/expected-errors.ts';
import { ignoring } from '../../base/faults.ts';
import { requestLocal } from '../../base/http.ts';
import { parseJson } from '../../base/parse-json.ts';

interface MetroFrame {
  file: string | null;
  lineNumber: number | null;
  column: number | null;
  collapse?: boolean;
}

/** Metro maps a position by the files as they are now, which after an edit is not the code that the app loaded. */
export interface EditGuard {
  /** Moves frames to where their code is in today's bundle, or marks them stale. */
  relocate(frames: StackFrame[], call: Call): Promise<StackFrame[]>;
  /** Whether the file that a frame was mapped to has changed since the app loaded that frame's code. */
  isStale(frame: StackFrame, file: string): boolean;
}

const MAX_CACHED_FRAMES = 20_000;

export const isBundled = (frame: StackFrame): boolean => !frame.mapped && !frame.stale && /^https?:/.test(frame.file);
export const isLibraryFile = (file: string): boolean => /node_modules|__prelude__/.test(file);
const keyOf = ({ file, line, column }: StackFrame) => `${line}:${column}:${file}`;

/** Maps bundle positions to source positions through Metro. */
export class Symbolicator {
  guard?: EditGuard;
  #known = new Map<string, Omit<StackFrame, 'name'>>();

  constructor(
    readonly metroOrigin: string,
    readonly projectRoot?: string,
  ) {}

  /** Positions mean something else in the next bundle. */
  forget(): void {
    this.#known = new Map();
  }

  /** Frames that Metro cannot map come back as they were. */
  async map(original: StackFrame[], call: Call): Promise<StackFrame[]> {
    if (!original.some(isBundled)) return original;
    const stack = this.guard ? await this.guard.relocate(original, call).catch(ignoring(isTransient)) : original;
    if (!stack) return original;
    if (this.#known.size > MAX_CACHED_FRAMES) this.forget();
    const known = this.#known;
    const unknown = stack.filter((frame) => isBundled(frame) && !known.has(keyOf(frame)));
    const answers = unknown.length ? await this.#ask(unknown, call).catch(ignoring(isRequestFailure)) : [];
    unknown.forEach((frame, index) => {
      const { file, lineNumber, column, collapse = false } = answers?.[index] ?? {};
      if (!file || !lineNumber || /^https?:/.test(file)) return;
      known.set(keyOf(frame), {
        file: this.shorten(file),
        line: lineNumber,
        column: column ?? 0,
        mapped: true,
        library: collapse || isLibraryFile(file),
      });
    });
    return stack.map((frame, index) => {
      const place = known.get(keyOf(frame));
      if (!place) return frame.stale ? frame : (original[index] ?? frame);
      return this.guard?.isStale(frame, place.file)
        ? { ...frame, file: place.file, library: place.library, stale: true }
        : { ...frame, ...place };
    });
  }

  /** A path as results show it: from the project's root, or from `node_modules`. */
  shorten(file: string): string {
    const library = file.lastIndexOf('node_modules');
    const short =
      library >= 0
        ? file.slice(library)
        : this.projectRoot && path.isAbsolute(file)
          ? path.relative(this.projectRoot, file)
          : file;
    return short.replaceAll('\\', '/');
  }

  async #ask(frames: StackFrame[], call: Call): Promise<MetroFrame[]> {
    const stack = frames.map(({ name, file, line, column }) => ({ methodName: name, file, lineNumber: line, column }));
    const { body } = await requestLocal(`${this.metroOrigin}/symbolicate`, {
      headers: { 'content-type': 'application/json' },
      body: JSON.stringify({ stack }),
      signal: call.signal,
    });
    return (parseJson(body) as { stack?: MetroFrame[] } | undefined)?.stack ?? [];
  }
}
