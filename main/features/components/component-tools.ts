import { z } from 'zod';
import type { ProbeApi } from '../../../shared/probe/api.ts';
import type { ComponentDetails, ComponentTarget, DetailOptions } from '../../../shared/probe/components.ts';
import { ComponentLines } from './component-lines.ts';
import { staleRef } from '../../apps/screen/refs.ts';
import { Space } from '../../apps/screen/space.ts';
import { ToolError } from '../../base/errors.ts';
import { nearest, plural, quote } from '../../base/text.ts';
import { badArguments } from '../../calls/arguments.ts';
import type { ToolContext } from './services.ts';
import type { Arguments } from '../../runtimes/js/probe.ts';
import { milliseconds } from '../../calls/common-arguments.ts';

export const timeoutMs = milliseconds.min(1).optional();
export const format = z.enum(['json', 'compact']).default('compact');
export const deadlineOf = (input: { timeoutMs?: number }): number => input.timeoutMs ?? 30_000;

/** Asks the probe once the app can be inspected. A large tree may keep its thread for as long as `timeoutMs` allows. */
export async function inspector({ app, builds, call }: ToolContext, answerTimeoutMs?: number) {
  const runtime = app().needJs();
  await builds.of(runtime)?.inspectable(call);
  const probe = await runtime.liveProbe(call);
  return <Name extends keyof ProbeApi>(method: Name, ...args: Arguments<Name>) =>
    probe.call(method, args, call, answerTimeoutMs);
}

type Ask = Awaited<ReturnType<typeof inspector>>;

/** Frames go through the same reading of the screen as every other tool's. */
export async function linesFor(ask: Ask, { app, vault, call }: ToolContext): Promise<ComponentLines> {
  const snapshot = await ask('readScreen');
  const space = await Space.of(app(), call, snapshot.size);
  return new ComponentLines({ app: app(), space, keyboard: snapshot.keyboard }, vault);
}

/** One component by name and index, or by ref. A miss names what is there. */
export async function inspectNamed(
  { componentName, index, ref }: { componentName?: string; index: number; ref?: string },
  options: DetailOptions,
  ask: Ask,
  { apps }: ToolContext,
): Promise<ComponentDetails> {
  const name = componentName?.trim().replace(/^<|\s*\/?>$/g, '');
  if (!name && ref === undefined) throw badArguments('No component was named.', 'Give componentName or ref.');
  // `Row[2]` is how results write an index.
  const [, bare = name ?? '', written] = /^(.+)\[(\d+)\]$/.exec(name ?? '') ?? [];
  const target: ComponentTarget =
    ref === undefined ? { name: bare, index: Number(written ?? index) } : { key: apps.refs.lookup(ref).key, name };
  const answer = await ask('inspectComponent', target, options);
  if ('found' in answer) return answer.found;
  if (ref !== undefined)
    throw staleRef(name ? `${ref} is gone, or is not inside a ${name}.` : `${ref} is no longer shown.`);
  if (answer.count)
    throw new ToolError('not_found', `There ${answer.count === 1 ? 'is' : 'are'} only ${plural(answer.count, bare)}.`, {
      hint: `Use an index from 0 to ${answer.count - 1}.`,
    });
  const { shown, internal } = await ask('componentNames');
  const exact = internal.filter((known) => known.toLowerCase() === bare.toLowerCase());
  throw new ToolError(
    'not_found',
    `No ${quote(bare)} is mounted. Nearest: ${nearest(bare, [...shown, ...exact], 5).join(', ') || 'nothing is rendered'}.`,
    {
      hint: 'Use one of those, or search with find_components.',
    },
  );
}
