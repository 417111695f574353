// Which of the lines that are typed into a terminal are passwords.
import { execFile } from 'node:child_process';
import { promisify } from 'node:util';
import { ignoring, recordFault } from '../../base/faults.ts';
import { parseJson } from '../../base/parse-json.ts';
import { isRecord } from '../../calls/arguments.ts';
import { isExitFailure } from '../../terminals/exit-failure.ts';
import { encodeKeys } from '../../terminals/keys.ts';
import { plainText } from '../../terminals/plain-text.ts';
import type { Terminal } from '../../terminals/terminal.ts';
import type { Timeline } from '../../timeline/timeline.ts';
import type { Vault } from '../../vault/vault.ts';

/** One line of a call's keys. */
interface Line {
  /** As the caller wrote it, and as it arrives. */
  written: string;
  typed: string;
  /** What stood before it on its row, if the terminal echoed it. */
  row: string;
  /** Where the output stood when it was sent. */
  cursor: number;
  /** Puts this in the line's place in the record. */
  recordAs(shown: string): void;
}

/** `Password for ada:`, or `? Password (for ada): ›` from a program that hides the typing itself. */
const ASKS_PASSWORD = String.raw`\b(?:pass ?(?:word|phrase|code)|pin|otp)(?: \([^)\n]*\)| (?:for|of) [^\n]{0,200}?)?(?: ?[:?›»>])+(?: ?\[(?:input is )?hidden\])?`;
const ASKS_NAME = String.raw`\b(?:(?:user ?)?name|login|user|e-?mail|apple id)(?: \([^)\n]*\)| (?:for|of) \S+)?: |\((?:y|yes)/n[^)\n]*\)\?? `;
const PASSWORD_PROMPT = new RegExp(`${ASKS_PASSWORD}[ *•▪]*$`, 'i');
/** A line that was typed ahead is taken with no echo, so the next prompt or output follows on the same row. */
const QUESTIONS = new RegExp(`(${ASKS_PASSWORD})(?= |$)|${ASKS_NAME}`, 'im');
const COMMAND_PROMPT = /[$%#>❯] $/;
const BEGUN_COMMAND = /[$#❯] \S/;
const ANY_PROMPT = /[:?$%#>❯›»)\]] ?$/;
const LINE_END = { raw: /([\r\n]+)/, named: /((?:[\r\n]|<(?:enter|return|cr)>)+)/i };
/** Keys that clear or move before the text, as in `<C-u>text`. */
const LEADING_KEYS = { raw: /^\p{Cc}*/u, named: /^(?:\p{Cc}|<(?!space>|lt>|gt>)[\w+-]{2,}>)*/iu };
const WITHHELD = '…';
const MAX_PROMPT_CHARS = 300;
const MAX_WAITING_LINES = 20;
const MAX_SEARCHED_BYTES = 16_384;

/** A program that reads whole lines without echo wants a password. A line editor turns echo off too, but reads single keys. */
async function readsUnseenLine({ device }: Terminal, signal?: AbortSignal): Promise<boolean> {
  if (!device) return false;
  const args = [process.platform === 'linux' ? '-F' : '-f', device, '-a'];
  // stty fails when the program has just exited, which sending the keys reports. Some systems have no stty.
  const answer = await promisify(execFile)('stty', args, { signal }).catch(
    ignoring(isExitFailure, 'ENOENT', 'ABORT_ERR'),
  );
  const settings = answer?.stdout.split(/[\s;]+/) ?? [];
  return settings.includes('icanon') && settings.includes('-echo');
}

/**
 * A line that answers a prompt is judged by that prompt. One that is typed ahead of its prompt stays out of the record
 * until the program's output shows what took it.
 */
export class TypedLines {
  /** Oldest first. */
  #waiting: Line[] = [];
  #isAsking = false;

  constructor(
    private readonly terminal: Terminal,
    private readonly vault: Vault,
    private readonly timeline: Timeline,
  ) {
    terminal.on('output', () => this.#follow());
  }

  /** Call it just before the keys are sent. `record` gets them as they may be kept, now and whenever more is known. */
  async admit(
    { keys, raw }: { keys: string; raw: boolean },
    record: (keys: string) => void,
    signal: AbortSignal,
  ): Promise<void> {
    const syntax = raw ? 'raw' : 'named';
    // The lines, with what ends each between them.
    const parts = keys.split(LINE_END[syntax]);
    const shown = [...parts];
    await this.terminal.flush();
    const [row, cursor] = [this.terminal.rowBeforeCursor, this.terminal.rendered];
    const prompt = await this.#promptOn(row, signal);
    // A program that waits at a prompt has read all that came before.
    if (prompt) this.#waiting = [];
    let isSent = false;
    for (let at = 0; at < parts.length; at += 2) {
      const [lead = ''] = LEADING_KEYS[syntax].exec(parts[at] ?? '') ?? [];
      const written = parts[at]?.slice(lead.length) ?? '';
      const typed = raw ? written : encodeKeys(written, false);
      const recordAs = (text: string) => {
        shown[at] = lead + text;
        if (isSent) record(shown.join(''));
      };
      const line = { written, typed, row: at ? '' : row, cursor, recordAs };
      if (!typed) continue;
      if (at === 0 && prompt === 'password') this.#learn(line);
      else if (!(at === 0 && prompt) && prompt !== 'editor' && typed.length > 1 && this.vault.enabled)
        this.#withhold(line);
    }
    isSent = true;
    record(shown.join(''));
  }

  async #promptOn(row: string, signal: AbortSignal): Promise<'password' | 'other' | 'editor' | undefined> {
    const { terminal } = this;
    // A prompt may end its line, or have a line of help below it.
    const ends = [row, terminal.screen.searchable()].map((text) => text.slice(-MAX_PROMPT_CHARS));
    if (ends.some((end) => PASSWORD_PROMPT.test(end))) return 'password';
    if (!COMMAND_PROMPT.test(row) && (await readsUnseenLine(terminal, signal))) return 'password';
    if (terminal.isFullScreen) return 'editor';
    return terminal.isEditingLine || ANY_PROMPT.test(row) || BEGUN_COMMAND.test(row) ? 'other' : undefined;
  }

  #withhold(line: Line): void {
    line.recordAs(WITHHELD);
    // The rest of a long paste stays withheld.
    if (this.#waiting.length < MAX_WAITING_LINES) this.#waiting.push(line);
  }

  #learn({ written, typed, recordAs }: Line): string {
    if (written !== typed) this.vault.learnPassword(written, 'password prompt');
    const marker = this.vault.learnPassword(typed, 'password prompt');
    recordAs(this.vault.enabled ? marker : written);
    return marker;
  }

  #learnLate(line: Line): void {
    this.#waiting = this.#waiting.filter((other) => other !== line);
    const { terminal, timeline } = this;
    terminal.echoedPasswords.set(line.row + line.typed, line.row + this.#learn(line));
    // The results of earlier calls show the echo too.
    for (const { id, args, result = '' } of timeline.list('call')) {
      const data = isRecord(args) && args.session_id === terminal.id ? parseJson(result) : undefined;
      if (!isRecord(data) || typeof data.text !== 'string') continue;
      const text = terminal.conceal(data.text);
      if (text !== data.text) timeline.update('call', id, { result: JSON.stringify({ ...data, text }) });
    }
  }

  /** Matches the lines that wait with the prompts that have come since, in order. */
  #follow(): void {
    const { stream } = this.terminal;
    const [first] = this.#waiting;
    // After this much output, a prompt is no sign of what took a line. Those that wait stay withheld.
    if (first && stream.end - first.cursor > MAX_SEARCHED_BYTES) this.#waiting = [];
    if (!first || !this.#waiting.length) return;
    const output = plainText(stream.text(first.cursor));
    let read = 0;
    for (const line of this.#waiting) {
      const question = QUESTIONS.exec(output.slice(read));
      // A line editor shows the line that it takes after its prompt, which no program does with a password.
      const shownAt = output.indexOf(` ${line.typed}\n`, read);
      const isShown = shownAt >= 0 && ANY_PROMPT.test(output.slice(Math.max(0, shownAt - 1), shownAt + 1));
      if (isShown && !(question?.[1] && read + question.index < shownAt)) {
        line.recordAs(line.written);
        read = shownAt + line.typed.length + 1;
      } else if (question) {
        if (question[1]) this.#learnLate(line);
        read += question.index + question[0].length;
      } else break;
      this.#waiting = this.#waiting.filter((other) => other !== line);
    }
    if (read) for (const line of this.#waiting) line.cursor = stream.end - Buffer.byteLength(output.slice(read));
    else if (!this.#isAsking) void this.#askTerminal(first).catch(recordFault);
  }

  /** A prompt in other words shows only by the echo being off. */
  async #askTerminal(line: Line): Promise<void> {
    const row = this.terminal.rowBeforeCursor;
    if (!ANY_PROMPT.test(row) || COMMAND_PROMPT.test(row)) return;
    this.#isAsking = true;
    const isHidden = await readsUnseenLine(this.terminal);
    this.#isAsking = false;
    if (isHidden && this.#waiting[0] === line) this.#learnLate(line);
  }
}
