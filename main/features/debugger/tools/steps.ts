import type { z } from 'zod';
import { ToolError } from '../../../base/errors.ts';
import { badArguments } from '../../../calls/arguments.ts';
import { runFlow } from '../../flows/tools/run-flow.ts';
import type { ToolContext } from '../services.ts';

export type Steps = z.input<typeof runFlow.input>;

export function checkSteps({ yaml, path }: Steps): void {
  if ((yaml === undefined) === (path === undefined))
    throw badArguments('Give the steps as yaml or as path, and not both.', 'For example yaml: "- tapOn: Pay".');
}

/** Runs a flow on the app that is being measured. Figures for half a flow would mislead, so its failure is the call's. */
export async function playSteps(steps: Steps, { invoke, app }: ToolContext): Promise<void> {
  const { error, data } = await invoke(runFlow, { ...steps, device: app().id });
  if (!error) return;
  throw new ToolError(
    error.code,
    `Nothing was measured, because the steps did not finish.\n${data?.account ?? error.message}`,
    {
      hint: error.hint ?? 'Try the steps with run_flow.',
    },
  );
}
