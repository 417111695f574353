import { EventEmitter } from 'node:events';
import { constants } from 'node:os';
import type { Terminal as Xterm } from '@xterm/headless';
import type { IPty } from 'node-pty';
import type { TerminalSize, TerminalSummary } from '../../shared/dashboard/terminals.ts';
import type { TerminalExit } from '../../shared/timeline/terminal.ts';
import { ToolError } from '../base/errors.ts';
import type { Vault } from '../vault/vault.ts';
import { announcementsIn, type Announcement } from './addresses.ts';
import { encodeKeys } from './keys.ts';
import type { Launch } from './launch.ts';
import { OutputStream } from './output-stream.ts';
import { learnPrivateKeys, redactRaw } from './plain-text.ts';
import { ProcessTree } from './process-tree.ts';
import { spawnPty } from './pty.ts';
import { Screen } from './screen.ts';
import { createXterm, serialize } from './xterm.ts';

export const SCROLLBACK_ROWS = 5000;
/** A program that writes faster than we render is held back, so that memory stays flat and no wait misses anything. */
const MAX_UNRENDERED_BYTES = 256 * 1024;

/** How things stood when input was sent. */
export interface InputMark {
  cursor: number;
  screen: string;
  /** The lines that the input ended with Enter, which the terminal will echo. */
  submitted: string[];
}

export interface TerminalOptions extends TerminalSize {
  id: string;
  name: string;
  commandLine: string;
  launch: Launch;
}

/** One program in a pseudo-terminal. `output` fires when more has been rendered, and once more at the exit. */
export class Terminal extends EventEmitter<{ output: []; resized: []; exit: []; announcement: [Announcement] }> {
  readonly stream = new OutputStream();
  readonly tree = new ProcessTree();
  readonly screen: Screen;
  /** The cursor in `stream` up to which `screen` is current. */
  rendered = 0;
  bytesWritten = 0;
  lastInput = Promise.resolve<InputMark>({ cursor: 0, screen: '', submitted: [] });
  exit?: TerminalExit;
  /** Rows that echoed a password because it was typed before its prompt, and what to show for each. */
  readonly echoedPasswords = new Map<string, string>();
  readonly #startedAt = performance.now();
  readonly #xterm: Xterm;
  readonly #pty: IPty;
  #announcedTo = 0;

  constructor(
    readonly options: TerminalOptions,
    nodePty: typeof import('node-pty'),
    private readonly vault: Vault,
  ) {
    super();
    this.setMaxListeners(0);
    const { cols, rows, launch } = options;
    this.#xterm = createXterm({ cols, rows }, SCROLLBACK_ROWS, (reply) => this.tree.rootPid && this.#pty.write(reply));
    this.screen = new Screen(this.#xterm, vault);
    const env = { ...launch.env, [this.tree.marker]: '1' };
    this.#pty = spawnPty(nodePty, { ...launch, env }, { cols, rows }, (bytes) => this.#receive(bytes));
    this.tree.rootPid = this.#pty.pid;
    this.#xterm.onWriteParsed(() => this.#publish());
    this.#pty.onExit(({ exitCode, signal }) => {
      this.tree.rootPid = undefined;
      const name = Object.entries(constants.signals).find(([, number]) => number === signal)?.[0];
      this.#xterm.write('', () => {
        this.exit = signal ? { code: 128 + signal, signal: name } : { code: exitCode };
        this.#publish();
        this.emit('exit');
      });
    });
  }

  get id(): string {
    return this.options.id;
  }

  /** The path of the program's side of the terminal. Windows has none. */
  get device(): string | undefined {
    return (this.#pty as { ptsName?: string }).ptsName;
  }

  get ageMs(): number {
    return performance.now() - this.#startedAt;
  }

  /** The cursor's row up to the cursor, which is the prompt if the program waits at one. */
  get rowBeforeCursor(): string {
    const { baseY, cursorX, cursorY } = this.#xterm.buffer.active;
    return this.#xterm.buffer.active.getLine(baseY + cursorY)?.translateToString(false, 0, cursorX) ?? '';
  }

  get isFullScreen(): boolean {
    return this.#xterm.buffer.active.type === 'alternate';
  }

  /** A shell's line editor asks for bracketed paste while it reads. */
  get isEditingLine(): boolean {
    return this.#xterm.modes.bracketedPasteMode;
  }

  /** The vault masks an ordinary password only by where it stands, which for an echo only this terminal knows. */
  conceal(text: string): string {
    return this.echoedPasswords.size ? text.replace(/^.+$/gm, (row) => this.echoedPasswords.get(row) ?? row) : text;
  }

  summary(): TerminalSummary {
    const { id, name, commandLine, launch } = this.options;
    const { cols, rows } = this.#xterm;
    return { id, name, commandLine, cwd: launch.cwd, pid: this.#pty.pid, cols, rows, exit: this.exit };
  }

  /** Resolves when the screen shows all that has arrived so far. */
  async flush(): Promise<void> {
    if (this.rendered < this.stream.end) await new Promise<void>((resolve) => this.#xterm.write('', resolve));
  }

  /** Sends input after which waits start afresh, and returns its size in bytes. */
  async sendKeys(keys: string, raw: boolean): Promise<number> {
    await this.flush();
    const data = raw ? keys : encodeKeys(keys, this.#xterm.modes.applicationCursorKeysMode);
    this.write(data);
    const cursor = this.stream.end;
    const submitted = this.#xterm.buffer.active.type === 'normal' ? data.split(/\r\n?|\n/).slice(0, -1) : [];
    this.lastInput = new Promise((resolve) =>
      this.#xterm.write('', () => resolve({ cursor, submitted, screen: this.screen.searchable() })),
    );
    return Buffer.byteLength(data);
  }

  write(data: string): void {
    this.#needRunning();
    this.#pty.write(data);
    this.bytesWritten += Buffer.byteLength(data);
  }

  async resize({ cols, rows }: TerminalSize): Promise<void> {
    await this.flush();
    this.#needRunning();
    this.#pty.resize(cols, rows);
    this.#xterm.resize(cols, rows);
    this.emit('resized');
  }

  /** Redacted escape sequences that rebuild the screen as it is at `rendered`. */
  snapshot(historyRows: number): string {
    return redactRaw(serialize(this.#xterm, historyRows), this.vault);
  }

  #needRunning(): void {
    if (this.tree.rootPid) return;
    throw new ToolError(
      'terminal_exited',
      `${this.options.name} (${this.id}) has exited${this.exit ? ` with code ${this.exit.code}` : ''}.`,
      {
        hint: 'rc_read_screen still shows its output; rc_start runs it again.',
      },
    );
  }

  #receive(bytes: Buffer): void {
    this.stream.append(bytes);
    this.#xterm.write(bytes, () => (this.rendered += bytes.length));
    if (this.stream.end - this.rendered > MAX_UNRENDERED_BYTES) this.#pty.pause();
  }

  #publish(): void {
    if (this.stream.end - this.rendered <= MAX_UNRENDERED_BYTES) this.#pty.resume();
    const announcements = announcementsIn(this.stream, this.#announcedTo, this.rendered, this.#xterm.cols);
    learnPrivateKeys(this.stream, this.#announcedTo, this.rendered, this.vault);
    this.#announcedTo = this.rendered;
    for (const announcement of announcements) this.emit('announcement', announcement);
    this.emit('output');
  }
}
