// The words for a call in the feed. Each tool declares its own phrase from these parts.
import type { CallEvent } from './timeline/call.ts';

/** Words to join. Those that are missing are left out. */
export type Phrase = (string | false | undefined)[];

const MAX_VALUE_CHARS = 80;
const TELLING_ARGUMENTS = [
  'text',
  'command',
  'url',
  'pattern',
  'componentName',
  'expression',
  'action',
  'direction',
  'name',
  'path',
  'id',
];

export function plain(value: unknown): string | undefined {
  if (value === undefined || value === null) return undefined;
  const line = (typeof value === 'string' ? value : JSON.stringify(value))
    .slice(0, 10 * MAX_VALUE_CHARS)
    .replace(/\s+/g, ' ');
  return line.length > MAX_VALUE_CHARS ? `${line.slice(0, MAX_VALUE_CHARS)}…` : line;
}

/** App text goes in JSON quotes, because a phrase also reaches the agent. */
export const quoted = (value: unknown): string | undefined =>
  value === undefined ? undefined : JSON.stringify(plain(value));

export const after = (word: string, value: string | undefined): string | undefined => value && `${word} ${value}`;

export const pointOf = (x: unknown, y: unknown): string | undefined =>
  x === undefined ? undefined : `(${plain(x)}, ${plain(y)})`;

type Args = Record<string, unknown>;

/** A call on one line. Without a phrase of its own, it is the tool's name and its most telling argument. */
export function phraseOf(
  { tool, args: given, target }: Pick<CallEvent, 'tool' | 'args' | 'target'>,
  phrase?: (args: Args, target: string | undefined) => Phrase,
): string {
  const args = (typeof given === 'object' && given !== null ? given : {}) as Args;
  // A label with no frame names a key or a direction, not an element.
  const named =
    quoted((target?.frame && target.label) || undefined) ??
    (args.testID === undefined ? plain(args.ref) : `#${plain(args.testID)}`);
  const words = tool.replace(/^rc_/, 'terminal ').replaceAll('_', ' ');
  const telling = TELLING_ARGUMENTS.map((name) => args[name]).find((value) => value !== undefined);
  const parts = phrase?.(args, named) ?? [words.charAt(0).toUpperCase() + words.slice(1), named ?? quoted(telling)];
  return parts.filter(Boolean).join(' ');
}

/** The first traces kept no phrases. */
export const summarizeCall = (call: CallEvent): string => call.phrase ?? phraseOf(call);
