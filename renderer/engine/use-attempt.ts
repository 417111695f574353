import { useCallback, useRef, useState } from 'react';
import type { CallOutcome, Failure } from '../../shared/tools.ts';
import { useEngine } from './context.tsx';
import type { EngineLink } from './link.ts';

export interface Attempts {
  /** Starts work that the developer asked for. `onDone` runs when it has succeeded. */
  attempt: (work: () => Promise<unknown>, onDone?: () => void) => void;
  /** Runs a tool as the developer, which shows in the feed. It gives the result's text, and rejects on a failure. */
  callTool: (tool: string, args?: Record<string, unknown>) => Promise<string>;
  link: EngineLink;
  /** Of the latest attempt. */
  isRunning: boolean;
  /** Why the latest attempt failed. */
  problem?: string;
  /** Of the latest `callTool`. */
  outcome?: CallOutcome;
}

const describe = ({ message, hint }: Failure) => (hint ? `${message}\nNext: ${hint}` : message);

const unanswered = ({ message }: Error): CallOutcome => ({
  text: message,
  images: [],
  error: { code: 'no_engine', message },
});

/** Runs work from a button. A control with no room for its `problem` has it shown above the panel. */
export function useAttempt({ showsAbovePanel = false } = {}): Attempts {
  const { link, store } = useEngine();
  const [state, setState] = useState<Pick<Attempts, 'isRunning' | 'problem'>>({ isRunning: false });
  const [outcome, setOutcome] = useState<CallOutcome>();
  const counts = useRef({ attempts: 0, calls: 0 });

  const attempt = useCallback<Attempts['attempt']>(
    (work, onDone) => {
      const number = ++counts.current.attempts;
      const end = (problem?: string) => {
        if (number === counts.current.attempts) setState({ isRunning: false, problem });
        if (problem && showsAbovePanel) store.setState({ problem });
      };
      setState({ isRunning: true });
      new Promise((resolve) => resolve(work())).then(
        () => {
          end();
          onDone?.();
        },
        ({ message }: Error) => end(message),
      );
    },
    [store, showsAbovePanel],
  );

  async function callTool(tool: string, args: Record<string, unknown> = {}): Promise<string> {
    const number = ++counts.current.calls;
    const answer = await link.request('tools.call', { tool, args }).catch(unanswered);
    if (number === counts.current.calls) setOutcome(answer);
    if (answer.error) throw new Error(describe(answer.error));
    return answer.text;
  }

  return { ...state, outcome, attempt, callTool, link };
}
