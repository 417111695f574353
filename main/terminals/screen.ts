import type { Terminal as Xterm } from '@xterm/headless';
import type { Vault } from '../vault/vault.ts';

/** How far above the first row asked for the start of its line is looked for. */
const MAX_CONTINUED_CHARS = 8192;

interface Row {
  text: string;
  /** The emulator wrapped the row above into this one. */
  wrapped: boolean;
  /** The row above is full, so the program may have wrapped it itself. */
  mayContinue: boolean;
}

/** What a terminal shows, as redacted text. */
export class Screen {
  constructor(
    private readonly xterm: Xterm,
    private readonly vault: Vault,
  ) {}

  get isHistoryFull(): boolean {
    return this.xterm.buffer.active.baseY === this.xterm.options.scrollback;
  }

  /** The visible rows, as they are laid out. */
  visible(): string {
    return this.#tidy(this.#read(this.xterm.buffer.active.baseY, false));
  }

  /** The last `count` lines of history and screen, with wrapped rows joined. */
  tail(count = Infinity): string {
    const { length } = this.xterm.buffer.active;
    for (let rows = count + this.xterm.rows; ; rows *= 4) {
      const lines = this.#tidy(this.#read(length - rows, true)).split('\n');
      if (lines.length > count || rows >= length) return lines.slice(-count).join('\n');
    }
  }

  /** The text that patterns are tried on: wrapped rows joined, and a prompt's last space kept. */
  searchable(historyRows = 0): string {
    return this.#read(this.xterm.buffer.active.baseY - historyRows, true).replace(/(?<!\n)\n+$/, '');
  }

  #tidy(text: string): string {
    const tidy = text
      .split('\n')
      .map((line) => line.trimEnd())
      .join('\n')
      .trimEnd();
    const unfinished = this.vault.unfinishedSecret(tidy);
    return unfinished ? `${tidy.slice(0, -unfinished)}…` : tidy;
  }

  #row(y: number): Row {
    const buffer = this.xterm.buffer.active;
    const line = buffer.getLine(y);
    const wrapped = line?.isWrapped ?? false;
    const lastAbove =
      y > 0
        ? buffer
            .getLine(y - 1)
            ?.getCell(this.xterm.cols - 1)
            ?.getChars()
        : '';
    return {
      text: line?.translateToString(true, 0, this.xterm.cols) ?? '',
      wrapped,
      mayContinue: wrapped || Boolean(lastAbove?.trim()),
    };
  }

  #read(firstRow: number, joinWrapped: boolean): string {
    const first = Math.max(0, firstRow);
    let y = first;
    while (y > 0 && (first - y) * this.xterm.cols < MAX_CONTINUED_CHARS && this.#row(y).mayContinue) y--;
    let above = first - y;
    const runs: Row[][] = [];
    for (; y < this.xterm.buffer.active.length; y++) {
      const row = this.#row(y);
      if (row.mayContinue && runs.length) runs.at(-1)?.push(row);
      else runs.push([row]);
    }
    const texts = runs.map((rows) => {
      const shown = rows.slice(above);
      above = 0;
      if (rows.length > 1) {
        const redacted = this.vault.redact(rows.map(({ text }) => text).join(''));
        if (redacted !== rows.map(({ text }) => this.vault.redactKnown(text)).join('')) return redacted;
      }
      return shown
        .map(({ text, wrapped }, index) => (index === 0 || (wrapped && joinWrapped) ? text : `\n${text}`))
        .join('');
    });
    return this.vault.redact(texts.join('\n'));
  }
}
