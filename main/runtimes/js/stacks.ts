import type { Runtime as Protocol } from 'node:inspector';
import type { StackFrame } from '../../../shared/timeline/log.ts';

const MAX_FRAMES = 30;
const FRAME_LINE = /^\s*at (?:(.*?) \()?(?:address at )?([^\s()]+):(\d+):(\d+)\)?$/;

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

export const fromCallFrames = (frames: Protocol.CallFrame[] = []): StackFrame[] =>
  frames.slice(0, MAX_FRAMES).map(({ functionName, url, lineNumber, columnNumber }) => ({
    name: functionName || 'anonymous',
    file: url,
    line: lineNumber + 1,
    column: columnNumber,
  }));
