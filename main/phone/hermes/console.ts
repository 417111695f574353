import type { Runtime } from 'node:inspector';
import type { AppGlobal } from '../run/js-context.ts';
import { currentFrames, isAppFrame } from '../run/stacks.ts';

export interface ConsoleMessage {
  type: string;
  args: unknown[];
  timestamp: number;
  stackTrace?: Runtime.StackTrace;
}

const KEPT_MESSAGES = 1000;
/** The methods that only pass their arguments on, and the type of message that each makes. */
const PLAIN_METHODS = {
  log: 'log',
  debug: 'debug',
  info: 'info',
  warn: 'warning',
  error: 'error',
  dir: 'dir',
  dirxml: 'dirxml',
  table: 'table',
  trace: 'trace',
  group: 'startGroup',
  groupCollapsed: 'startGroupCollapsed',
  groupEnd: 'endGroup',
  clear: 'clear',
};

/** V8 gives no script ids with a stack's frames. */
function currentStack(): Runtime.StackTrace {
  const callFrames = currentFrames()
    .filter((site) => isAppFrame(site) && site.getLineNumber())
    .map((site) => ({
      functionName: site.getFunctionName() ?? '',
      scriptId: '0',
      url: site.getScriptNameOrSourceURL() ?? '',
      lineNumber: (site.getLineNumber() ?? 1) - 1,
      columnNumber: (site.getColumnNumber() ?? 1) - 1,
    }));
  return { callFrames };
}

/** The native `console` that React Native installs before the bundle, and Hermes's store of its latest messages. */
export class NativeConsole {
  #kept: ConsoleMessage[] = [];
  #discarded = 0;
  readonly #counts = new Map<string, number>();
  readonly #timers = new Map<string, number>();

  constructor(
    global: AppGlobal,
    private readonly onMessage: (message: ConsoleMessage) => void,
  ) {
    const console = global.console as Record<string, unknown>;
    for (const [method, type] of Object.entries(PLAIN_METHODS))
      console[method] = (...args: unknown[]) => this.#add(type, args);
    Object.assign(console, {
      assert: (condition: unknown, ...args: unknown[]) => {
        const isText = typeof args[0] === 'string';
        if (condition) return;
        this.#add(
          'assert',
          isText ? [`Assertion failed: ${String(args[0])}`, ...args.slice(1)] : ['Assertion failed', ...args],
        );
      },
      count: (label = 'default') => {
        const count = (this.#counts.get(label) ?? 0) + 1;
        this.#counts.set(label, count);
        this.#add('count', [`${label}: ${count}`]);
      },
      countReset: (label = 'default') => void this.#counts.delete(label),
      time: (label = 'default') => {
        if (this.#timers.has(label)) this.#add('warning', [`Timer '${label}' already exists`]);
        else this.#timers.set(label, performance.now());
      },
      timeLog: (label = 'default', ...args: unknown[]) => this.#addTime('log', label, args),
      timeEnd: (label = 'default') => {
        this.#addTime('timeEnd', label, []);
        this.#timers.delete(label);
      },
    });
  }

  /** What a debugger is told when it enables the Runtime domain. */
  get history(): ConsoleMessage[] {
    const [oldest] = this.#kept;
    if (!oldest || !this.#discarded) return [...this.#kept];
    const lost = `${this.#discarded} ${this.#discarded === 1 ? 'message was' : 'messages were'}`;
    const notice = `Only limited number of console messages can be cached. ${lost} discarded at the beginning.`;
    return [{ type: 'warning', args: [notice], timestamp: oldest.timestamp - 0.1 }, ...this.#kept];
  }

  discardHistory(): void {
    this.#kept = [];
    this.#discarded = 0;
  }

  #addTime(type: string, label: string, args: unknown[]): void {
    const began = this.#timers.get(label);
    if (began === undefined) this.#add('warning', [`Timer '${label}' does not exist`]);
    else this.#add(type, [`${label}: ${(performance.now() - began).toFixed(6)} ms`, ...args]);
  }

  #add(type: string, args: unknown[]): void {
    const message = { type, args, timestamp: performance.timeOrigin + performance.now(), stackTrace: currentStack() };
    this.onMessage(message);
    if (this.#kept.push(message) <= KEPT_MESSAGES) return;
    this.#kept.shift();
    this.#discarded++;
  }
}
