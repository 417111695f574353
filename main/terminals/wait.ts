import { EventEmitter } from 'node:events';
import type { Call } from '../base/call.ts';
import type { Vault } from '../vault/vault.ts';
import type { Pattern } from './pattern.ts';
import { plainText } from './plain-text.ts';
import { SCROLLBACK_ROWS, type InputMark, type Terminal } from './terminal.ts';

/** How much earlier output a match may reach back into. */
const OVERLAP_BYTES = 4096;
const NEARBY_ROWS = 200;
const MAX_START_MS = 5000;
/** Output that comes in pieces this large is a flood, in which the screen is read only every so often. */
const FLOOD = { pieceBytes: 8192, lookMs: 100 };

export interface Wait {
  pattern: Pattern;
  source: 'screen' | 'stream';
  timeoutMs: number;
}

/** How much of `output` only repeats the lines that were typed. Line editors add blanks where they wrap. */
function echoLength(output: string, submitted: string[]): number {
  let echoed = 0;
  for (const line of submitted) {
    let at = echoed;
    const skip = (blank: RegExp) => {
      while (blank.test(output[at] ?? '')) at++;
    };
    for (const character of line.replace(/\s/g, '').split('')) {
      skip(/\s/);
      if (at === output.length) return at;
      if (output[at++] !== character) return echoed;
    }
    skip(/[ \r]/);
    if (at < output.length && output[at++] !== '\n') return echoed;
    echoed = at;
  }
  return echoed;
}

/** Looks for a pattern in what a program wrote after an input, a little more each time. */
class Search extends EventEmitter<{ due: [] }> implements Disposable {
  #searchedTo: number;
  #nextLook?: NodeJS.Timeout;
  readonly #onOutput = () => this.emit('due');

  constructor(
    private readonly terminal: Terminal,
    private readonly mark: InputMark,
    private readonly wait: Wait,
    private readonly vault: Vault,
  ) {
    super();
    this.#searchedTo = mark.cursor;
    terminal.on('output', this.#onOutput);
  }

  [Symbol.dispose](): void {
    clearTimeout(this.#nextLook);
    this.terminal.off('output', this.#onOutput);
  }

  /** The matched text, once there is one. */
  advance(): string | undefined {
    const { terminal, mark } = this;
    const { pattern, source } = this.wait;
    const { stream, screen, rendered } = terminal;
    const overlapStart = this.#searchedTo - OVERLAP_BYTES;
    const from = overlapStart <= mark.cursor ? mark.cursor : stream.lineStart(overlapStart, this.#searchedTo);
    const output = plainText(stream.text(from, rendered));
    const fresh = from === mark.cursor ? output.slice(echoLength(output, mark.submitted)) : output;
    const isFlood = rendered - this.#searchedTo > FLOOD.pieceBytes && !terminal.exit;
    this.#searchedTo = Math.max(rendered, mark.cursor);
    // Only redacted text may decide, or a pattern could guess at a secret.
    const written = pattern.test(fresh) ? pattern.matches(this.vault.redact(fresh))[0] : undefined;
    if (source === 'stream') return written;

    // Text that was written but then erased is not on the screen; text that scrolled away was.
    const wasShown = () =>
      [0, NEARBY_ROWS, SCROLLBACK_ROWS].some((rows) => pattern.test(screen.searchable(rows))) ||
      stream.text(from, rendered).split('\n').length > SCROLLBACK_ROWS;
    if (written !== undefined && wasShown()) return written;
    if (isFlood && this.#nextLook) return undefined;
    if (isFlood)
      this.#nextLook = setTimeout(() => {
        this.#nextLook = undefined;
        this.emit('due');
      }, FLOOD.lookMs);
    return this.#drawn();
  }

  /** A full-screen program redraws only the cells that change, so its new text shows as a match that was not there before. */
  #drawn(): string | undefined {
    const { terminal, mark } = this;
    if (terminal.rendered <= mark.cursor) return undefined;
    const firstLines = (text: string) => this.wait.pattern.matches(text).map((match) => match.split('\n', 1)[0] ?? '');
    const now = firstLines(terminal.screen.searchable());
    if (!now.length) return undefined;
    const output = plainText(terminal.stream.text(mark.cursor, mark.cursor + OVERLAP_BYTES));
    const echo = output.slice(0, echoLength(output, mark.submitted));
    const spare = new Map<string, number>();
    for (const match of [...firstLines(mark.screen), ...firstLines(echo)])
      spare.set(match, (spare.get(match) ?? 0) + 1);
    return now.find(
      (match) => !spare.has(match) || (spare.set(match, (spare.get(match) ?? 0) - 1).get(match) ?? 0) < 0,
    );
  }
}

/** The text that matched since the last input; undefined when the time ran out or the program ended without it. */
export async function waitForPattern(
  terminal: Terminal,
  wait: Wait,
  vault: Vault,
  call: Call,
): Promise<string | undefined> {
  using search = new Search(terminal, await terminal.lastInput, wait, vault);
  const check = () => {
    const match = search.advance();
    return (match !== undefined || terminal.exit !== undefined) && { match };
  };
  return (await call.until(search, 'due', check, wait.timeoutMs))?.match;
}

/** True once the program has ended or written nothing for `quietMs`. */
export async function waitForQuiet(
  terminal: Terminal,
  quietMs: number,
  timeoutMs: number,
  call: Call,
): Promise<boolean> {
  const deadline = performance.now() + timeoutMs;
  // A program that is still loading has written nothing, and is not yet quiet.
  await call.until(
    terminal,
    'output',
    () => terminal.rendered > 0 || terminal.exit !== undefined,
    Math.min(timeoutMs, Math.max(0, MAX_START_MS - terminal.ageMs)),
  );
  while (!terminal.exit) {
    const { rendered } = terminal;
    const remainingMs = deadline - performance.now();
    const changed = await call.until(
      terminal,
      'output',
      () => terminal.rendered > rendered || terminal.exit !== undefined,
      Math.min(quietMs, remainingMs),
    );
    if (!changed && terminal.stream.end === rendered) return quietMs <= remainingMs;
    if (remainingMs <= 0) return false;
  }
  return true;
}
