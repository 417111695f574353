import type { Entry } from '../../../shared/timeline/entry.ts';
import type { StackFrame } from '../../../shared/timeline/log.ts';
import { logText } from '../../timeline/log-lines.ts';
import { plural } from '../../base/text.ts';
import type { Vault } from '../../vault/vault.ts';
import { clock } from '../../base/time-text.ts';

type Log = Entry<'log'>;

/** Equal neighbours become one entry with their count. */
export function foldRepeats(logs: Log[]): Log[] {
  const folded: Log[] = [];
  for (const log of logs) {
    const last = folded.at(-1);
    if (
      last &&
      last.message === log.message &&
      last.level === log.level &&
      last.fatal === log.fatal &&
      last.app === log.app &&
      last.native?.tag === log.native?.tag
    )
      folded[folded.length - 1] = { ...last, count: last.count + log.count };
    else folded.push(log);
  }
  return folded;
}

export function logLines(logs: Log[], vault: Vault, maxChars: number): string[] {
  const severalApps = new Set(logs.map(({ app }) => app)).size > 1;
  return logs.map((log) => {
    const app = severalApps ? `${log.app} ` : '';
    return log.divider
      ? `── ${app}${log.message} ──`
      : `${log.id} ${app}${clock(log.time)} ${logText(log, vault, maxChars)}`;
  });
}

export function summarise(logs: Log[]): string {
  const counts = new Map<string, number>();
  for (const { level, count, divider, native } of logs) {
    const word = native && native.kind !== 'message' ? native.kind : level;
    if (!divider) counts.set(word, (counts.get(word) ?? 0) + count);
  }
  const total = [...counts.values()].reduce((sum, count) => sum + count, 0);
  return (
    plural(total, 'log line') +
    (total ? `: ${[...counts].map(([level, count]) => `${count} ${level}`).join(', ')}` : '')
  );
}

/** A line number is given as fact only while its file is as it was. */
export function framePlace({ file, line, column, mapped, stale }: StackFrame, isEditedSince: boolean): string {
  if (stale) return /^https?:/.test(file) ? 'bundle, changed since it loaded' : `${file}, line stale`;
  return `${mapped ? file : 'bundle'}:${line}:${column + 1}${isEditedSince ? ', edited since' : ''}`;
}
