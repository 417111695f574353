// The process that `Lowerer` starts. Each message is a piece of code, and gets one answer.
import { ToolError } from '../../base/errors.ts';
import { lowerToFunction } from './lower.ts';
import type { LowerAnswer } from './lowerer.ts';

const MAX_MEMORY_BYTES = 1024 ** 3;
const MEMORY_CHECK_MS = 100;

/** An ordinary exit would wait for SWC's thread, which may never finish. */
const end = () => process.kill(process.pid, 'SIGKILL');

async function answer(code: string): Promise<LowerAnswer> {
  const memoryCheck = setInterval(() => process.memoryUsage.rss() > MAX_MEMORY_BYTES && end(), MEMORY_CHECK_MS);
  try {
    return { lowered: await lowerToFunction(code) };
  } catch (error) {
    if (!(error instanceof ToolError)) throw error;
    return { code: error.code, message: error.message, hint: error.hint };
  } finally {
    clearInterval(memoryCheck);
  }
}

process.on('disconnect', end);
process.on('message', (code: string) => void answer(code).then((reply) => process.send?.(reply)));
process.send?.('ready');
