import { z } from 'zod';
import { staleRef } from '../../apps/screen/refs.ts';
import { withGeometry } from '../../apps/screen/screen.ts';
import { Space } from '../../apps/screen/space.ts';
import { milliseconds } from '../../calls/common-arguments.ts';
import type { InspectionScope } from '../../runtimes/components.ts';
import { ComponentLines } from './component-lines.ts';
import type { ToolContext } from './services.ts';

export const timeoutMs = milliseconds.min(1).optional();
export const format = z.enum(['json', 'compact']).default('compact');
export const deadlineOf = (input: { timeoutMs?: number }): number => input.timeoutMs ?? 30_000;

/** Resolves once the app can tell its own components from a library's. */
export async function beginInspection(
  context: ToolContext,
  answerTimeoutMs?: number,
): Promise<InspectionScope<ComponentLines>> {
  const { apps, builds, vault, call } = context;
  const app = context.app();
  await builds.of(app.runtime)?.inspectable(call);
  return {
    call,
    answerTimeoutMs,
    keyOf: (ref) => apps.refs.lookup(ref).key,
    staleRef,
    // Frames go through the same reading of the screen as every other tool's.
    async readScreen() {
      const snapshot = await app.need('screen').ask('readScreen', [], call, answerTimeoutMs);
      const { size, keyboard } = await withGeometry(app, snapshot, call);
      return new ComponentLines({ app, space: await Space.of(app, call, size), keyboard }, vault);
    },
  };
}
