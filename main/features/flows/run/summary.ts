import { cut } from '../../../base/text.ts';
import { isRecord } from '../../../calls/arguments.ts';
import { COMMANDS } from '../commands/index.ts';
import type { Step } from '../format/flow.ts';

const MAX_SUMMARY_CHARS = 200;
/** What is typed or sent may be a password that the vault has not met yet. */
const LEFT_OUT = ['label', 'optional', 'env', 'args', 'body', 'headers'];

function describe(value: unknown, short?: string): string {
  if (Array.isArray(value)) return `[${value.map((item) => describe(item)).join(', ')}]`;
  if (!isRecord(value))
    return typeof value === 'string' && /^(\d+|true|false)$/.test(value) ? value : JSON.stringify(value);
  return Object.entries(value)
    .filter(([key, item]) => item !== undefined && !LEFT_OUT.includes(key))
    .map(
      ([key, item]) =>
        (key === short ? '' : `${key} `) + (isRecord(item) ? `(${describe(item, 'text')})` : describe(item)),
    )
    .join(' ');
}

/** A step in one line. */
export function summarize({ command, input, inner }: Step): string {
  if (typeof input.label === 'string') return cut(input.label.replace(/\s+/g, ' '), MAX_SUMMARY_CHARS);
  if (command === 'inputText' || command === 'setClipboard') return command;
  if (command === 'call') return String(input.tool);
  const shown = inner && 'file' in inner ? { ...input, file: inner.file } : input;
  return cut(`${command} ${describe(shown, COMMANDS.get(command)?.short)}`.trim(), MAX_SUMMARY_CHARS);
}
