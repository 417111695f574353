import { mkdir, readFile, stat, writeFile } from 'node:fs/promises';
import path from 'node:path';
import { parseTrace } from '../../shared/parse-trace.ts';
import { TRACE_EXTENSION, type Trace } from '../../shared/trace.ts';
import { hasCode, messageOf, ToolError } from '../base/errors.ts';

export async function writeTraceFile(file: string, trace: Trace): Promise<void> {
  try {
    await mkdir(path.dirname(file), { recursive: true });
    await writeFile(file, JSON.stringify(trace));
  } catch (cause) {
    throw new ToolError('write_failed', `Cannot write the trace ${file}: ${messageOf(cause)}`, {
      hint: 'Choose a folder that you can write to.',
      cause,
    });
  }
}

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
