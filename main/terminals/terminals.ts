import { EventEmitter } from 'node:events';
import { LRUCache } from 'lru-cache';
import path from 'node:path';
import type { TerminalSize } from '../../shared/dashboard/terminals.ts';
import type { Call } from '../base/call.ts';
import { messageOf, ToolError } from '../base/errors.ts';
import type { Programs } from '../base/programs.ts';
import type { Timeline } from '../timeline/timeline.ts';
import type { Vault } from '../vault/vault.ts';
import { prepareLaunch, type LaunchRequest } from './launch.ts';
import { endTrees, type ProcessTree } from './process-tree.ts';
import { Terminal } from './terminal.ts';

const MAX_RUNNING_TERMINALS = 64;
const MAX_EXITED_TERMINALS = 32;
const QUIT_GRACE_MS = 1500;
const EXIT_REPORT_MS = 5000;

/** Every terminal of this engine. `added` fires before a terminal's first output. */
export class Terminals extends EventEmitter<{ added: [Terminal]; changed: [] }> implements AsyncDisposable {
  readonly #all = new Map<string, Terminal>();
  readonly #exited = new LRUCache<string, Terminal>({
    max: MAX_EXITED_TERMINALS,
    dispose: (_terminal, id) => this.#all.delete(id),
  });
  /** Those not stopped yet. A program that has exited may have left children behind. */
  readonly #trees = new Set<ProcessTree>();
  #started = 0;
  #closed = false;

  constructor(
    private readonly programs: Programs,
    private readonly timeline: Timeline,
    private readonly vault: Vault,
  ) {
    super();
    this.setMaxListeners(0);
  }

  list(): Terminal[] {
    return [...this.#all.values()];
  }

  /** By id, or by a name that only one terminal, or only one running terminal, has. */
  get(id: string): Terminal {
    const named = this.list().filter(({ options }) => options.name === id);
    const candidates = named.length > 1 ? named.filter(({ exit }) => !exit) : named;
    const terminal = this.#all.get(id) ?? (candidates.length === 1 ? candidates[0] : undefined);
    if (terminal) return terminal;
    const known = (named.length ? named : this.list()).map(
      ({ options, exit }) => `${options.id} (${options.name}${exit ? ', exited' : ''})`,
    );
    throw new ToolError(
      'unknown_session',
      `${named.length ? 'Several terminals are named' : 'There is no terminal'} ${JSON.stringify(id)}. Terminals: ${known.join(', ') || 'none'}.`,
      { hint: 'Use the session_id that rc_start gave.' },
    );
  }

  async open(request: LaunchRequest & TerminalSize & { name?: string }, call: Call): Promise<Terminal> {
    const [launch, nodePty] = await call.race(Promise.all([prepareLaunch(request, this.programs), import('node-pty')]));
    if (this.#closed) throw new ToolError('cancelled', 'Appglass is quitting.', { hint: 'Start it again.' });
    if (this.#all.size - this.#exited.size >= MAX_RUNNING_TERMINALS)
      throw new ToolError('too_many_terminals', `${MAX_RUNNING_TERMINALS} terminals are running, which is the limit.`, {
        hint: 'End one with rc_stop; rc_status lists them.',
      });
    const { command, args, cols, rows, name = path.basename(command) } = request;
    const commandLine = [command, ...args]
      .map((word) => (/^[^\s"']+$/.test(word) ? word : JSON.stringify(word)))
      .join(' ');
    let terminal: Terminal;
    try {
      terminal = new Terminal(
        { id: `t${++this.#started}`, name, commandLine, launch, cols, rows },
        nodePty,
        this.vault,
      );
    } catch (cause) {
      throw new ToolError('start_failed', `${command} could not be started: ${messageOf(cause)}`, {
        hint: 'Check that it runs in your own terminal.',
        cause,
      });
    }
    this.#all.set(terminal.id, terminal);
    this.#trees.add(terminal.tree);
    terminal.on('resized', () => this.emit('changed'));
    terminal.on('exit', () => this.#noteExit(terminal));
    this.timeline.add('terminal', { sessionId: terminal.id, name });
    this.emit('added', terminal);
    this.emit('changed');
    return terminal;
  }

  /** Ends the program and all that it started. True when something had to be killed. */
  async stop(terminal: Terminal, signal: NodeJS.Signals, graceMs: number, call: Call): Promise<boolean> {
    const { killed, survivors } = await endTrees([terminal.tree], [signal], graceMs);
    if (survivors.length || !(await call.until(terminal, 'exit', () => terminal.exit, EXIT_REPORT_MS)))
      throw new ToolError(
        'still_running',
        `Process ${survivors.join(', ') || terminal.summary().pid} of ${terminal.id} is still running.`,
        {
          hint: 'It may belong to another user, as after sudo. End it by hand.',
        },
      );
    this.#trees.delete(terminal.tree);
    return killed;
  }

  remove(terminal: Terminal): void {
    this.#all.delete(terminal.id);
    this.#exited.delete(terminal.id);
    this.emit('changed');
  }

  async [Symbol.asyncDispose](): Promise<void> {
    this.#closed = true;
    // An interactive shell ignores SIGTERM, but ends when its terminal hangs up.
    if (this.#trees.size) await endTrees([...this.#trees], ['SIGTERM', 'SIGHUP'], QUIT_GRACE_MS);
  }

  #noteExit(terminal: Terminal): void {
    this.timeline.add('terminal', { sessionId: terminal.id, name: terminal.options.name, exit: terminal.exit });
    this.#exited.set(terminal.id, terminal);
    this.emit('changed');
  }
}
