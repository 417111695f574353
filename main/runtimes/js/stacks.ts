import type { Protocol } from 'devtools-protocol';
import { PROBE_URL } from '../../../shared/probe/wire.ts';
import type { StackFrame } from '../../../shared/timeline/log.ts';

const MAX_FRAMES = 30;
/** A file's name can hold brackets and spaces, as Expo Router's `(tabs)` does, so only the first bracket ends the function's name. */
const FRAME_LINE = /^\s*at (?:(?!\w+:\/\/)(.*?) \()?(?:address at )?(.+):(\d+):(\d+)\)?$/;

/** Splits an error's printed stack into its message and its frames. */
export function parseStack(text: string): { message: string; frames: StackFrame[] } {
  const lines = text.split('\n');
  const firstFrame = lines.findIndex((line) => /^\s+at /.test(line));
  const frames = lines.slice(firstFrame < 0 ? lines.length : firstFrame).flatMap((line): StackFrame[] => {
    const [, name = 'anonymous', file, row, column] = FRAME_LINE.exec(line) ?? [];
    return file ? [{ name, file, line: Number(row), column: Number(column) - 1 }] : [];
  });
  return {
    message: firstFrame < 0 ? text : lines.slice(0, firstFrame).join('\n'),
    frames: frames.slice(0, MAX_FRAMES),
  };
}

export const withoutProbe = (frames: StackFrame[]): StackFrame[] => frames.filter(({ file }) => file !== PROBE_URL);

export const fromCallFrames = (frames: Protocol.Runtime.CallFrame[] = []): StackFrame[] =>
  frames.slice(0, MAX_FRAMES).map(({ functionName, url, lineNumber, columnNumber }) => ({
    name: functionName || 'anonymous',
    file: url,
    line: lineNumber + 1,
    column: columnNumber,
  }));
