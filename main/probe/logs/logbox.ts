import type { LogBoxApi, LogBoxMessage, LogBoxState } from '../../../shared/probe/logbox.ts';
import { setTimer } from '../builtins.ts';
import type { ProbeContext } from '../context.ts';
import type { Modules } from '../modules.ts';

interface Log {
  level: string;
  count: number;
  isComponentError?: boolean;
  message: { content: string };
  stack?: { methodName?: string; file?: string | null; lineNumber?: number | null; column?: number | null }[];
  codeFrame?: { content: string };
}

interface Observed {
  logs: Set<Log>;
  isDisabled: boolean;
  selectedLogIndex: number;
}

interface LogBoxData {
  observe(observer: (state: Observed) => void): { unsubscribe(): void };
  addLog(log: object): void;
  clear(): void;
  setSelectedLog(index: number): void;
  addIgnorePatterns(patterns: string[]): void;
}

const MAX_ENTRIES = 200;
const MAX_MESSAGE_CHARS = 20_000;
const MAX_FRAMES = 30;

const textOf = ({ message, subtitle }: LogBoxMessage) => (subtitle ? `${message}\n${subtitle}` : message);

const logBoxOf = (modules: Modules) => modules.exportsOf<LogBoxData>('Libraries/LogBox/Data/LogBoxData.js');

export function observeLogBox(modules: Modules): Observed | undefined {
  let state: Observed | undefined;
  logBoxOf(modules)
    ?.observe((current) => (state = current))
    .unsubscribe();
  return state;
}

export function createLogBox({ modules }: ProbeContext): LogBoxApi {
  const logBox = () => logBoxOf(modules);
  const observed = () => observeLogBox(modules);

  function readLogBox(): LogBoxState | undefined {
    const state = observed();
    if (!state) return undefined;
    const entries = Array.from(state.logs)
      .slice(-MAX_ENTRIES)
      .map(({ level, count, message, stack = [], codeFrame }) => ({
        level,
        count,
        message: message.content.slice(0, MAX_MESSAGE_CHARS),
        codeFrame: codeFrame?.content,
        stack: stack.slice(0, MAX_FRAMES).map(({ methodName, file, lineNumber, column }) => ({
          name: methodName ?? 'anonymous',
          file: file ?? '',
          line: lineNumber ?? 0,
          column: column ?? 0,
        })),
      }));
    return { entries, isFullScreen: state.selectedLogIndex >= 0 && entries.length > 0, isDisabled: state.isDisabled };
  }

  return {
    readLogBox,
    clearLogBox() {
      logBox()?.clear();
      return readLogBox();
    },
    ignoreInLogBox(patterns) {
      logBox()?.addIgnorePatterns(patterns);
      return readLogBox();
    },
    pushToLogBox(pushed) {
      const content = textOf(pushed);
      // With a debugger attached LogBox drops warnings as they arrive, so one goes in as an error and is then relabelled.
      logBox()?.addLog({
        level: 'error',
        message: { content, substitutions: [] },
        category: content,
        componentStack: [],
        stack: '',
      });
      // LogBox appends in a task of its own.
      return new Promise<void>((resolve) => setTimer(resolve, 0)).then(() => {
        const logs = Array.from(observed()?.logs ?? []);
        const log = logs[logs.length - 1];
        if (log?.message.content !== content) return readLogBox();
        if (pushed.level === 'warning') log.level = 'warn';
        logBox()?.setSelectedLog(pushed.expanded ? logs.length - 1 : -1);
        return readLogBox();
      });
    },
    pushToMetro(pushed) {
      const client = ['expo/src/async-require/hmr.ts', 'Libraries/Utilities/HMRClient.js']
        .map((file) => modules.defaultOf<{ log(level: string, data: unknown[]): void }>(file))
        .find(Boolean);
      client?.log(pushed.level === 'error' ? 'error' : 'warn', [textOf(pushed)]);
      return client !== undefined;
    },
  };
}
