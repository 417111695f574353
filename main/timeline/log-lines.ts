import type { Entry } from '../../shared/timeline/entry.ts';
import type { LogLevel } from '../../shared/timeline/log.ts';
import { cut, hang } from '../base/text.ts';
import { ownFrame } from './logs.ts';
import type { Vault } from '../vault/vault.ts';

const LEVEL_WORDS: Record<LogLevel, string> = { debug: 'dbg', log: 'log', info: 'info', warn: 'warn', error: 'err' };

/** One log entry as results show it, without its id. */
export function logText(
  { level, message, count, stack, native }: Entry<'log'>,
  vault: Vault,
  maxChars: number,
): string {
  const place = level === 'error' || level === 'warn' ? ownFrame(stack) : undefined;
  const source = native ? ` ${native.tag}:` : '';
  const word = native && native.kind !== 'message' ? native.kind : LEVEL_WORDS[level];
  return `${word}${source} ${hang(cut(vault.redact(message), maxChars))}${count > 1 ? ` (x${count})` : ''}${place ? `  ${place.file}:${place.line}` : ''}`;
}
