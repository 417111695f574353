import { readFile, stat } from 'node:fs/promises';
import path from 'node:path';
import { parseTrace } from '../../shared/parse-trace.ts';
import { TRACE_EXTENSION, type Trace } from '../../shared/trace.ts';
import { hasCode, messageOf, ToolError } from '../base/errors.ts';
import { saveBeside } from '../base/user-files.ts';

/** Returns the path that was written, which is another when a file that must stay has this one. */
export const writeTraceFile = (file: string, trace: Trace): string => saveBeside(file, JSON.stringify(trace), 'json');

export async function readTraceFile(file: string): Promise<Trace> {
  try {
    const stats = await stat(file);
    if (!stats.isFile()) throw new Error(`${file} is not a file.`);
    return await parseTrace(path.basename(file), {
      size: stats.size,
      text: async () => new TextDecoder().decode(await readFile(file)),
    });
  } catch (cause) {
    throw new ToolError('bad_trace', hasCode(cause, 'ENOENT') ? `There is no file ${file}.` : messageOf(cause), {
      hint: `Open an unchanged ${TRACE_EXTENSION} file from the dashboard's Export trace or from a failed flow.`,
      cause,
    });
  }
}
