// What `logpoint` and `breakpoint` share.
import { z } from 'zod';
import { ToolError } from '../../../base/errors.ts';
import { oneLine, plural } from '../../../base/text.ts';
import { badArguments } from '../../../calls/arguments.ts';
import { device } from '../../../calls/common-arguments.ts';
import type { Point } from '../point.ts';
import type { Points } from '../points.ts';
import type { ToolContext } from '../services.ts';

export const POINT_TIMEOUT_MS = 60_000;
const REMOVE_WAIT_MS = 5000;

export const expression = z.string().trim().min(1).max(2000);

export const pointArguments = {
  file: z.string().min(1).optional().describe("From the app's project"),
  line: z.int().min(1).optional(),
  condition: expression.optional(),
  id: z.string().optional().describe('To remove; default: all'),
  device,
};

export interface Listed {
  point: Point;
  isBound: boolean;
}

export function placeFrom({ file, line }: { file?: string; line?: number }): { file: string; line: number } {
  if (file === undefined || line === undefined)
    throw badArguments(
      'Adding needs a file and a line.',
      'For example {action: "add", file: "src/cart.ts", line: 12}.',
    );
  return { file, line };
}

export const listOf = (points: Points, kind: Point['kind']): Listed[] =>
  points.list(kind).map((point) => ({ point, isBound: points.isBound(point) }));

/** Removes the point with an id, or those at a place, or all. */
export async function removePoints(
  kind: Point['kind'],
  { id, file, line }: { id?: string; file?: string; line?: number },
  { app, call, debuggerOf }: ToolContext,
): Promise<Point[]> {
  const appDebugger = debuggerOf(app());
  const all = appDebugger.points.list(kind);
  const named = { id, line, file: file && appDebugger.fileOf(file) };
  const given = (['id', 'file', 'line'] as const).filter((field) => named[field] !== undefined);
  const removed = all.filter((point) => given.every((field) => point[field] === named[field]));
  if (given.length && !removed.length)
    throw new ToolError('unknown_id', `There is no ${kind} ${given.map((field) => named[field]).join(':')}.`, {
      hint: `${kind} {action: "list"} shows them.`,
    });
  // A busy app loses them when its thread is free. They do nothing meanwhile.
  await call.within(REMOVE_WAIT_MS, appDebugger.points.remove(removed));
  return removed;
}

export const describeRemoved = (removed: Point[], kind: Point['kind']): string =>
  removed.length ? `Removed ${removed.map(({ id }) => id).join(', ')}.` : `There are no ${kind}s.`;

export function describeList(listed: Listed[], kind: Point['kind']): string {
  const lines = listed.map(({ point, isBound }) => {
    const { id, file, line, expressions, condition, hits, endedBecause, waitsBecause } = point;
    const state = endedBecause
      ? `ended: ${endedBecause}`
      : isBound
        ? ''
        : `not bound${waitsBecause ? `: ${waitsBecause}` : ''}`;
    const what = [expressions?.map(({ text }) => text).join(', '), condition && `if ${condition.text}`];
    return oneLine([`${id} ${file}:${line}`, ...what, plural(hits, 'hit'), state].filter(Boolean).join('  '));
  });
  return lines.join('\n') || `There are no ${kind}s.`;
}

/** The line's text, so that the caller sees that it is the one that they meant. */
export const codeOf = ({ source, line }: Point): string => source.split('\n')[line - 1]?.trim().slice(0, 2000) ?? '';
