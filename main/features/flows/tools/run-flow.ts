import { z } from 'zod';
import { defineTool } from '../services.ts';
import { device, milliseconds } from '../../../calls/common-arguments.ts';
import { plain } from '../../../../shared/phrases.ts';

export const FLOW_TIMEOUT_MS = 30 * 60_000;

export const flowArguments = {
  yaml: z.string().optional(),
  path: z.string().min(1).optional(),
  env: z.record(z.string(), z.union([z.string(), z.number(), z.boolean()]).transform(String)).optional(),
  waitMs: milliseconds.optional().describe('For each step'),
  device,
};

export const runFlow = defineTool({
  name: 'run_flow',
  group: 'act',
  description:
    'Run many steps in one call, as Maestro YAML: "- tapOn: Pay\\n- assertVisible: Paid". Any tool is a step too, as are mock, assertRequest, assertState, assertRoute, assertLog, assertNoErrors.',
  // Each step queues for the device by itself.
  effect: 'change',
  listed: true,
  destructive: true,
  input: z.strictObject({ ...flowArguments, updateBaselines: z.boolean().optional() }),
  withheld: ['yaml'],
  neverRecorded: ['env'],
  timeoutMs: () => FLOW_TIMEOUT_MS,
  phrase: ({ path }) => ['Run', plain(path) ?? 'a flow'],
  async run(input, context) {
    const { openFlow, playFlow } = await import('../run/play.ts');
    return playFlow(openFlow(input, context), context, input);
  },
  present: ({ account, error }) => ({ text: account, errorCode: error?.code, hint: error?.hint }),
});
