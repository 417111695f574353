import { useCallback, useRef, useState } from 'react';
import type { CallOutcome } from '../../shared/tools.ts';
import { useEngine } from './context.tsx';

export interface ToolRunner {
  /** Never rejects: a failure is an outcome with an `error`. */
  run: (tool: string, args?: Record<string, unknown>) => Promise<CallOutcome>;
  isRunning: boolean;
  /** Of the latest run. */
  outcome?: CallOutcome;
}

/** Runs tools as the developer. Each run appears in the feed of calls. */
export function useTool(): ToolRunner {
  const { link } = useEngine();
  const [state, setState] = useState<Omit<ToolRunner, 'run'>>({ isRunning: false });
  const runs = useRef(0);
  const run = useCallback<ToolRunner['run']>(
    async (tool, args = {}) => {
      const number = ++runs.current;
      setState(({ outcome }) => ({ outcome, isRunning: true }));
      const outcome = await link.request('tools.call', { tool, args }).catch(({ message }: Error): CallOutcome => ({
        text: message,
        images: [],
        error: { code: 'no_engine', message },
      }));
      if (number === runs.current) setState({ outcome, isRunning: false });
      return outcome;
    },
    [link],
  );
  return { ...state, run };
}
