import path from 'node:path';
import type { StackFrame } from '../../../shared/timeline/log.ts';
import type { Call } from '../../base/call.ts';
import { requestLocal } from '../../base/http.ts';

interface MetroFrame {
  file: string | null;
  lineNumber: number | null;
  column: number | null;
  collapse?: boolean;
}

const MAX_CACHED_FRAMES = 20_000;

const isBundled = (frame: StackFrame) => !frame.mapped && /^https?:/.test(frame.file);
const keyOf = ({ file, line, column }: StackFrame) => `${line}:${column}:${file}`;

/** Maps bundle positions to source positions through Metro. */
export class Symbolicator {
  readonly #known = new Map<string, Omit<StackFrame, 'name'>>();

  constructor(
    private readonly metroOrigin: string,
    readonly projectRoot?: string,
  ) {}

  /** Positions mean something else in the next bundle. */
  forget(): void {
    this.#known.clear();
  }

  /** Frames that Metro cannot map come back as they were. */
  async map(stack: StackFrame[], call: Call): Promise<StackFrame[]> {
    if (this.#known.size > MAX_CACHED_FRAMES) this.forget();
    const unknown = stack.filter((frame) => isBundled(frame) && !this.#known.has(keyOf(frame)));
    const answers = unknown.length ? await this.#ask(unknown, call).catch(() => []) : [];
    unknown.forEach((frame, index) => {
      const { file, lineNumber, column, collapse = false } = answers[index] ?? {};
      if (!file || !lineNumber || /^https?:/.test(file)) return;
      this.#known.set(keyOf(frame), {
        file: this.#shorten(file),
        line: lineNumber,
        column: column ?? 0,
        mapped: true,
        library: collapse || /node_modules|__prelude__/.test(file),
      });
    });
    return stack.map((frame) => ({ ...frame, ...this.#known.get(keyOf(frame)) }));
  }

  async #ask(frames: StackFrame[], call: Call): Promise<MetroFrame[]> {
    const stack = frames.map(({ name, file, line, column }) => ({ methodName: name, file, lineNumber: line, column }));
    const { body } = await requestLocal(`${this.metroOrigin}/symbolicate`, {
      headers: { 'content-type': 'application/json' },
      body: JSON.stringify({ stack }),
      signal: call.signal,
    });
    return (JSON.parse(body) as { stack?: MetroFrame[] }).stack ?? [];
  }

  #shorten(file: string): string {
    const library = file.lastIndexOf('node_modules');
    if (library >= 0) return file.slice(library);
    return this.projectRoot && file.startsWith(this.projectRoot + path.sep)
      ? path.relative(this.projectRoot, file)
      : file;
  }
}
