import { useState } from 'react';
import { useEngine } from './context.tsx';

/** Runs changes, and keeps the reason why the last one failed. */
export function useChange() {
  const { link } = useEngine();
  const [problem, setProblem] = useState<string>();
  function attempt(change: () => Promise<unknown>, onDone?: () => void): void {
    setProblem(undefined);
    Promise.resolve()
      .then(change)
      .then(onDone, ({ message }: Error) => setProblem(message));
  }
  async function callTool(tool: string, args: Record<string, unknown>): Promise<string> {
    const { text, error } = await link.request('tools.call', { tool, args });
    if (error) throw new Error([error.message, error.hint && `Next: ${error.hint}`].filter(Boolean).join('\n'));
    return text;
  }
  return { problem, attempt, callTool, link };
}
