import type { NativeLogKind, NativeLogLevel } from '../../../../shared/timeline/log.ts';
import { isFatal, mentions, type NativeEvent, type NativeSubject } from './native-event.ts';

/** Lines that one thread wrote as one message or report. */
interface Group {
  time: number;
  lastTime: number;
  pid: number;
  level: NativeLogLevel;
  tag: string;
  lines: string[];
}

const LINE = /^\s*(\d+\.\d+)\s+(\d+)\s+(\d+) ([VDIWEFA]) (.*?):(?: (.*))?$/s;
const LEVELS: Record<string, NativeLogLevel> = {
  V: 'debug',
  D: 'debug',
  I: 'info',
  W: 'warn',
  E: 'error',
  F: 'fatal',
  A: 'fatal',
};
/** By tag, because an app may print the same words. */
const REPORT_STARTS = new Map([
  ['AndroidRuntime', 'FATAL EXCEPTION'],
  ['DEBUG', '*** ***'],
  ['ActivityManager', 'ANR in '],
]);
const CONTINUATION = /^(\s|Caused by: |at |$)|^[a-z][\w.$]+(Exception|Error)\b/;
const STACK_LINE = /^\s*at \S+\(/;
const REPORT_GAP_MS = 2000;
const MESSAGE_GAP_MS = 20;
/** The dump of a native crash is written by another process, some time after the signal. */
const DUMP_DELAY_MS = 10_000;

function startsReport(tag: string, message: string): boolean {
  const start = REPORT_STARTS.get(tag);
  return start !== undefined && message.startsWith(start);
}

function groupLines(text: string): Group[] {
  const groups: Group[] = [];
  const open = new Map<string, Group>();
  for (const line of text.split(/\r?\n/)) {
    const [, seconds, pid, thread, letter = '', paddedTag = '', message = ''] = LINE.exec(line) ?? [];
    if (!seconds) continue;
    const tag = paddedTag.trimEnd();
    const time = Math.round(Number(seconds) * 1000);
    const writer = `${pid} ${thread} ${letter} ${tag}`;
    const last = open.get(writer);
    const inReport = startsReport(tag, last?.lines[0] ?? '');
    // The system's thread goes on to other news straight after an ANR, so only a dying process gets the long gap.
    const gapMs = inReport && tag !== 'ActivityManager' ? REPORT_GAP_MS : MESSAGE_GAP_MS;
    if (
      last &&
      time - last.lastTime <= gapMs &&
      !startsReport(tag, message) &&
      (inReport || CONTINUATION.test(message))
    ) {
      last.lines.push(message);
      last.lastTime = time;
    } else {
      const group = { time, lastTime: time, pid: Number(pid), level: LEVELS[letter] ?? 'info', tag, lines: [message] };
      groups.push(group);
      open.set(writer, group);
    }
  }
  return groups;
}

const lineWith = ({ lines }: Group, pattern: RegExp) =>
  lines.map((line) => pattern.exec(line)).find(Boolean) ?? undefined;

/** What a group is, and the process that it is about when it says so. */
function classify(group: Group): { kind: NativeLogKind; headline: string; about?: string; pid?: number } {
  const { tag, lines } = group;
  const [first = ''] = lines;
  const reporter = startsReport(tag, first) && tag;
  if (reporter === 'AndroidRuntime') {
    const [, about, pid] = lineWith(group, /^Process: ([^,]+), PID: (\d+)/) ?? [];
    const exception = lines.slice(1).find((line) => !line.startsWith('Process: ')) ?? first;
    const cause = lines.findLast((line) => line.startsWith('Caused by: '));
    return { kind: 'crash', headline: cause ? `${exception}; ${cause}` : exception, about, pid: Number(pid) };
  }
  if (reporter === 'DEBUG') {
    const [, pid, about] = lineWith(group, /^pid: (\d+),.*>>> (\S+) <<</) ?? [];
    const headline = [/^signal \d+ \(\w+\)/, /^(Abort message|Cause): .*/]
      .flatMap((pattern) => lineWith(group, pattern)?.[0] ?? [])
      .join('; ');
    return { kind: 'crash', headline: headline || 'native crash', about, pid: Number(pid) };
  }
  if (tag === 'libc' && first.startsWith('Fatal signal')) return { kind: 'crash', headline: first };
  if (reporter === 'ActivityManager')
    return {
      kind: 'anr',
      headline: [first, lineWith(group, /^Reason: .*/)?.[0] ?? []].flat().join('; '),
      about: first.split(' ')[2],
      pid: Number(lineWith(group, /^PID: (\d+)/)?.[1]),
    };
  const [, victim, victimPid] = /^Kill(?:ing)? '([^']+)' \((\d+)\)/.exec(first) ?? [];
  if (victim && /^(lowmemorykiller|lmkd)$/.test(tag))
    return { kind: 'crash', headline: `killed to free memory: ${first}`, about: victim, pid: Number(victimPid) };
  if (
    /^Activity(Task)?Manager$/.test(tag) &&
    /^(Start proc|Process .* has died|Force (stopping|finishing)|Killing|Displayed)/.test(first)
  ) {
    const [, pid, about] =
      /^(?:Start proc|Killing) (\d+):([^/\s]+)/.exec(first) ?? /^Process (?=\S+ \(pid (\d+)\))(\S+)/.exec(first) ?? [];
    return { kind: 'lifecycle', headline: first, about: about ?? first, pid: Number(pid) };
  }
  return { kind: lines.some((line) => STACK_LINE.test(line)) ? 'exception' : 'message', headline: first };
}

/** The events of one app in `logcat -v epoch` text. The pids that the log reveals are added to the subject. */
export function parseLogcat(text: string, { appId: given, pids }: NativeSubject): NativeEvent[] {
  const classified = groupLines(text).map((group) => ({ group, ...classify(group) }));
  const appId = given ?? classified.find(({ pid = 0 }) => pids.has(pid))?.about;
  const isAnyApp = appId === undefined && !pids.size;
  const isAbout = (about = '') => appId !== undefined && mentions(about, appId);
  for (const { about, pid } of classified) if (pid && isAbout(about)) pids.add(pid);
  const events: NativeEvent[] = [];
  const signals = new Map<number, NativeEvent>();
  for (const { group, kind, headline, about, pid = 0 } of classified) {
    const isWanted = isAnyApp ? isFatal({ kind }) : about === undefined ? pids.has(group.pid) : isAbout(about);
    if (!isWanted) continue;
    const signal = group.tag === 'DEBUG' ? signals.get(pid) : undefined;
    if (signal && group.time - signal.time < DUMP_DELAY_MS) {
      Object.assign(signal, { headline, lines: [...signal.lines, ...group.lines] });
      continue;
    }
    const named = isAnyApp && kind === 'crash' && about ? `${about}: ${headline}` : headline;
    const event = {
      time: group.time,
      kind,
      level: kind === 'crash' ? ('fatal' as const) : group.level,
      tag: group.tag,
      headline: named,
      lines: group.lines,
    };
    if (group.tag === 'libc' && kind === 'crash') signals.set(group.pid, event);
    events.push(event);
  }
  return events;
}
