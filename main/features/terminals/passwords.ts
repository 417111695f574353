import { execFile } from 'node:child_process';
import { promisify } from 'node:util';
import { ignoring } from '../../base/faults.ts';
import { isExitFailure } from '../../terminals/exit-failure.ts';
import type { ToolContext } from './services.ts';
import { encodeKeys } from '../../terminals/keys.ts';
import type { Terminal } from '../../terminals/terminal.ts';

/** `Password for ada:`, or `? Password (for ada): ›` from a program that hides the typing itself. */
const PASSWORD_PROMPT =
  /\b(pass ?(word|phrase|code)|pin|otp)( \([^)]*\)| (for|of) .*)?( ?[:?›»>])+( ?\[(input is )?hidden\])? *$/i;
const COMMAND_PROMPT = /[$%#>❯] $/;
const MAX_PROMPT_CHARS = 300;

/** A program that reads whole lines without echo wants a password. A line editor turns echo off too, but reads single keys. */
async function readsUnseenLine({ device }: Terminal, signal: AbortSignal): Promise<boolean> {
  if (!device) return false;
  const args = [process.platform === 'linux' ? '-F' : '-f', device, '-a'];
  // stty fails when the program has just exited, which sending the keys reports. Some systems have no stty.
  const answer = await promisify(execFile)('stty', args, { signal }).catch(
    ignoring(isExitFailure, 'ENOENT', 'ABORT_ERR'),
  );
  const settings = answer?.stdout.split(/[\s;]+/) ?? [];
  return settings.includes('icanon') && settings.includes('-echo');
}

/** Has the vault mask the first line of `keys`, if the terminal is asking for a password. */
export async function learnTypedPassword(
  terminal: Terminal,
  { keys, raw }: { keys: string; raw: boolean },
  { vault, call }: ToolContext,
): Promise<void> {
  const [written = ''] = keys.split(raw ? /[\r\n]/ : /[\r\n]|<(?:enter|return|cr)>/i);
  const typed = raw ? written : encodeKeys(written, false);
  if (!typed || /^\p{Cc}/u.test(typed)) return;
  await terminal.flush();
  const prompt = terminal.screen.searchable().slice(-MAX_PROMPT_CHARS);
  if (PASSWORD_PROMPT.test(prompt) || (!COMMAND_PROMPT.test(prompt) && (await readsUnseenLine(terminal, call.signal))))
    for (const form of new Set([typed, written])) vault.learnPassword(form, 'password prompt');
}
