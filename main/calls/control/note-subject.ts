import { summarizeCall } from '../../../shared/call-summary.ts';
import type { NoteSubject } from '../../../shared/dashboard/control.ts';
import type { StackFrame } from '../../../shared/timeline/log.ts';
import type { Call } from '../../base/call.ts';
import { cut, quote } from '../../base/text.ts';
import { ownFrame } from '../../timeline/logs.ts';
import type { Core } from '../services/core.ts';

const MAX_QUOTED_CHARS = 200;

function sourceOf(stack?: StackFrame[]): string | undefined {
  const frame = ownFrame(stack);
  return frame && `${frame.file}:${frame.line}`;
}

/** What a note points at, on one line: an id that the agent's tools take, and the source line where it is known. */
export async function describeSubject(subject: NoteSubject, { timeline, vault }: Core, _call: Call): Promise<string> {
  const shown = (text: string) => quote(cut(vault.redact(text), MAX_QUOTED_CHARS));
  const line = (source: string | undefined, ...parts: unknown[]) =>
    [...parts, source && `at ${source}`].filter(Boolean).join(' ').replace(/\s+/g, ' ');
  if (subject.kind === 'element') {
    const { ref, label, component, app, source } = subject;
    return line(source, 'element', ref, shown(label), component && `<${component}>`, `in ${app}`);
  }
  const entry = timeline.get(subject.kind, subject.id);
  if (entry?.kind === 'log') return line(sourceOf(entry.stack), 'log', entry.id, entry.level, shown(entry.message));
  if (entry?.kind === 'request')
    return line(
      sourceOf(entry.stack),
      'request',
      entry.id,
      entry.method,
      shown(entry.url),
      entry.status ?? entry.state,
    );
  if (entry?.kind === 'call') return line(undefined, `the call ${entry.tool}:`, summarizeCall(entry));
  return `${subject.kind} ${subject.id}, which is no longer kept`;
}
