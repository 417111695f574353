import { z } from 'zod';
import type { ComponentDetails, ComponentTarget, DetailOptions } from '../../../shared/probe/components.ts';
import { ComponentLines } from '../../apps/inspect/component-lines.ts';
import { staleRef } from '../../apps/screen/refs.ts';
import { Space } from '../../apps/screen/space.ts';
import { ToolError } from '../../base/errors.ts';
import { nearest, plural, quote } from '../../base/text.ts';
import { badArguments } from '../../calls/arguments.ts';
import type { ToolContext } from '../../calls/tool.ts';
import type { JsRuntime } from '../../runtimes/js/js-runtime.ts';
import { milliseconds } from '../arguments.ts';

export const timeoutMs = milliseconds.min(1).optional();
export const format = z.enum(['json', 'compact']).default('compact');
export const deadlineOf = (input: { timeoutMs?: number }): number => input.timeoutMs ?? 30_000;

export async function inspectable({ app, builds, call }: ToolContext): Promise<JsRuntime> {
  const runtime = app().needJs();
  await builds.of(runtime)?.inspectable(call);
  return runtime;
}

/** Frames go through the same reading of the screen as every other tool's. */
export async function linesFor(context: ToolContext): Promise<ComponentLines> {
  const { app, vault, call } = context;
  const runtime = await inspectable(context);
  const snapshot = await runtime.ask('readScreen', [], call);
  const space = await Space.of(app(), call, snapshot.size);
  return new ComponentLines({ app: app(), space, keyboard: snapshot.keyboard }, vault);
}

export const countLines = (counts: Iterable<[string, number]>): string[] =>
  [...counts].sort((a, b) => b[1] - a[1]).map(([name, count]) => `${name} ${count}`);

/** One component by name and index, or by ref. A miss names what is there. */
export async function inspectNamed(
  { componentName, index, ref }: { componentName?: string; index: number; ref?: string },
  options: DetailOptions,
  context: ToolContext,
): Promise<ComponentDetails> {
  const { apps, call } = context;
  const name = componentName?.trim().replace(/^<|\s*\/?>$/g, '');
  if (!name && ref === undefined) throw badArguments('No component was named.', 'Give componentName or ref.');
  const runtime = await inspectable(context);
  // `Row[2]` is how results write an index.
  const [, bare = name ?? '', written] = /^(.+)\[(\d+)\]$/.exec(name ?? '') ?? [];
  const target: ComponentTarget =
    ref === undefined ? { name: bare, index: Number(written ?? index) } : { key: apps.refs.lookup(ref).key, name };
  const answer = await runtime.ask('inspectComponent', [target, options], call);
  if ('found' in answer) return answer.found;
  if (ref !== undefined)
    throw staleRef(name ? `${ref} is gone, or is not inside a ${name}.` : `${ref} is no longer shown.`);
  if (answer.count)
    throw new ToolError('not_found', `There ${answer.count === 1 ? 'is' : 'are'} only ${plural(answer.count, bare)}.`, {
      hint: `Use an index from 0 to ${answer.count - 1}.`,
    });
  const { shown, internal } = await runtime.ask('componentNames', [], call);
  const exact = internal.filter((known) => known.toLowerCase() === bare.toLowerCase());
  throw new ToolError(
    'not_found',
    `No ${quote(bare)} is mounted. Nearest: ${nearest(bare, [...shown, ...exact], 5).join(', ') || 'nothing is rendered'}.`,
    {
      hint: 'Use one of those, or search with find_components.',
    },
  );
}
