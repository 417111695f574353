// What followed an action, and the words for it.
import type { Reaction } from '../../shared/probe/screen.ts';
import type { CallFacts } from '../../shared/timeline/call.ts';
import type { Call } from '../base/call.ts';
import { offMargin, plural } from '../base/text.ts';
import { logText } from '../timeline/log-lines.ts';
import type { App } from './app.ts';
import { changeLines, type Line } from './screen/changes.ts';
import { formatScreen, listedElements, noteLines, shownText, type ScreenFormat } from './screen/format.ts';
import type { Screen } from './screen/screen.ts';
import type { Reading } from './settle.ts';

/** Adds lines to every receipt: what happened in `app` after the timeline stood at `afterSeq`, at time `sinceMs`. */
export type ReceiptSection = (action: {
  app: App;
  afterSeq: number;
  sinceMs: number;
  call: Call;
}) => string[] | Promise<string[]>;

/** The first screen after a restart, or why it could not be read. */
export type NewScreen = Screen | { failure: string };

export interface Receipt {
  before: Reading;
  /** Absent when the app restarted, went away or froze during the action. */
  after?: Screen;
  /** Set when the run that the action began in is over, or out of reach. */
  ended?: 'restarted' | 'gone';
  newScreen?: NewScreen;
  /** Why an app that did not restart could not be read. */
  failure?: string;
  reactions: Reaction[];
  /** Whether the screen changed, loops aside. */
  changed: boolean;
  /** What the app did off the screen: a line for each request, log and the like. */
  activity: string[];
  /** What the caller has to know of the positions that the action went by. */
  notes?: string[];
  /** The app's notices that are not worth repeating. */
  knownNotices?: string[];
  /** The app that is in front now, if it is another than before. */
  newForeground?: string;
  /** How long the app was waited for, and what it was still busy with if it did not settle. */
  elapsedMs: number;
  busyWith?: string;
}

interface Wording {
  /** Picks the lines that would only repeat the headline. */
  omit?: (line: Line) => boolean;
  /** Lines to end with. */
  more?: string[];
}

/** The facts of an action that has no receipt. */
export const NOTHING_SHOWN: Readonly<CallFacts> = { changedRoute: false, shownTexts: [] };

const MAX_RECEIPT_LOGS = 8;
const MAX_RECEIPT_LOG_CHARS = 200;

export const describeRestart = ({ runtime }: App): string =>
  runtime?.identity.kind === 'web' ? 'A new page loaded' : 'The app restarted';

export function newScreenLines(screen: NewScreen, format: ScreenFormat): Line[] {
  return 'failure' in screen
    ? [{ text: `its new screen could not be read yet: ${screen.failure}` }]
    : [{ text: `screen now:\n${formatScreen(screen, format)}`, lists: listedElements(screen, format) }];
}

export function logLines(app: App, afterSeq: number, { vault }: ScreenFormat): string[] {
  const logs = app.timeline.list('log', { after: afterSeq, app: app.id }).filter(({ divider }) => !divider);
  const errorsFirst = [
    ...logs.filter(({ level }) => level === 'error'),
    ...logs.filter(({ level }) => level !== 'error'),
  ];
  const kept = errorsFirst.slice(0, MAX_RECEIPT_LOGS).sort((a, b) => a.seq - b.seq);
  const lines = kept.map((log) => `${logText(log, vault, MAX_RECEIPT_LOG_CHARS)} (${log.id})`);
  return logs.length > kept.length
    ? [...lines, `${plural(logs.length - kept.length, 'more log line')}: get_logs`]
    : lines;
}

function describeSettling({ before, after, ended, failure, busyWith, elapsedMs }: Receipt): string {
  if (ended === 'restarted') return `${describeRestart(before.screen.app)}.`;
  if (!after || after.source === 'pixels') return failure ?? '';
  return busyWith ? `Not settled after ${elapsedMs} ms: ${busyWith}.` : `Settled in ${elapsedMs} ms.`;
}

/** What was done, and whether the app settled after it. */
export const firstLine = (headline: string, receipt: Receipt): string =>
  `${headline}. ${describeSettling(receipt)}`.trim();

function receiptLines(
  { before, after, newScreen, activity, notes: aimNotes = [], knownNotices = [] }: Receipt,
  format: ScreenFormat,
): Line[] {
  const { known, looping } = before;
  const notes = after ? noteLines(after, [...(after.source === 'runtime' ? known.notes : []), ...knownNotices]) : [];
  return [
    ...(newScreen ? newScreenLines(newScreen, format) : []),
    ...(after ? changeLines(known, after, looping, format) : []),
    ...[...activity, ...aimNotes, ...notes].map((text) => ({ text: offMargin(text) })),
  ];
}

/** The result of an action, under a headline that says what was done. */
export function presentReceipt(
  headline: string,
  receipt: Receipt,
  format: ScreenFormat,
  { omit, more = [] }: Wording = {},
): { text: string; facts: CallFacts } {
  const lines = receiptLines(receipt, format).filter((line) => !omit?.(line));
  const texts = lines.flatMap(({ lists = [] }) => lists).filter(({ role, kind }) => (role ?? kind) === 'text');
  return {
    text: [offMargin(firstLine(headline, receipt)), ...lines.map(({ text }) => text), ...more.map(offMargin)].join(
      '\n',
    ),
    facts: {
      changedRoute: lines.some(({ change }) => change === 'route'),
      shownTexts: texts.flatMap(({ label }) => shownText(label, format) || []),
    },
  };
}
