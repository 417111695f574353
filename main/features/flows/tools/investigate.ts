import path from 'node:path';
import { z } from 'zod';
import { FAULTS } from '../../../../shared/dashboard/flows.ts';
import { resolveGiven } from '../../../base/paths.ts';
import { describeAccessibility, describeProfile, describeSweep } from '../investigate/describe.ts';
import { defineTool } from '../services.ts';
import { device } from '../../../calls/common-arguments.ts';
import { FLOW_TIMEOUT_MS, flowArguments } from './run-flow.ts';

const SWEEP_TIMEOUT_MS = 2 * 60 * 60_000;

export const sweepFaults = defineTool({
  name: 'sweep_faults',
  group: 'flows',
  description:
    'Run a flow to learn its requests, then again with each one failing, and report where the app crashes, logs an error or stays on a spinner, with a flow that reproduces each. It restarts the app and runs the flow many times: after the first run it stops to ask about writes, unless `writes` is given.',
  effect: 'change',
  destructive: true,
  input: z.strictObject({
    ...flowArguments,
    writes: z
      .enum(['recorded', 'repeat'])
      .optional()
      .describe(
        'Answer writes from the first run, or send them each time. Only repeat lets one out after the first run',
      ),
    faults: z.array(z.enum(FAULTS)).min(1).optional().describe('Default: all'),
    only: z.string().optional().describe('Only requests whose method and path hold this'),
    slowMs: z.int().min(1).max(60_000).default(3000),
    spinnerMs: z.int().min(1).max(60_000).default(3000).describe('A spinner that lasts this long is stuck'),
    outputDir: z.string().min(1).optional().describe('For the reproducing flows'),
  }),
  withheld: ['yaml'],
  neverRecorded: ['env'],
  timeoutMs: () => SWEEP_TIMEOUT_MS,
  async run(input, context) {
    const [{ openFlow }, sweep] = await Promise.all([import('../run/play.ts'), import('../investigate/sweep.ts')]);
    const outputDir = input.outputDir
      ? resolveGiven(input.outputDir, context.caller.cwd)
      : path.join(context.config.home, 'sweeps', Date.now().toString(36));
    return sweep.sweepFaults(openFlow(input, context), context, {
      ...input,
      faults: [...new Set(input.faults ?? FAULTS)],
      outputDir,
    });
  },
  present: (sweep, { writes }) => describeSweep(sweep, writes === 'repeat'),
});

export const profileRenders = defineTool({
  name: 'profile_renders',
  group: 'flows',
  description:
    'Run one action ("- tapOn: Pay") or a flow, and report which components rendered, how often, for how long and why. The same steps again are set against the previous run.',
  effect: 'change',
  destructive: true,
  input: z.strictObject({
    ...flowArguments,
    includeLibraries: z.boolean().default(false),
    limit: z.int().min(1).max(500).default(15),
  }),
  withheld: ['yaml'],
  neverRecorded: ['env'],
  timeoutMs: () => FLOW_TIMEOUT_MS,
  async run(input, context) {
    const [{ openFlow }, profile] = await Promise.all([import('../run/play.ts'), import('../investigate/profile.ts')]);
    return profile.profileRenders(openFlow(input, context), context, input);
  },
  present(profile, { limit }) {
    if (!('failure' in profile)) return describeProfile(profile, limit);
    const { account, hint } = profile.failure;
    return { text: `No profile, because the flow did not finish.\n${account}`, errorCode: 'flow_failed', hint };
  },
});

export const checkAccessibility = defineTool({
  name: 'check_accessibility',
  group: 'flows',
  description: 'List the controls on screen that have no label or are too small to touch, with their source lines.',
  effect: 'read',
  input: z.strictObject({
    minSize: z
      .number()
      .min(1)
      .max(200)
      .optional()
      .describe('In points; default 48 on Android, 44 on iOS, 24 on the web'),
    device,
  }),
  async run({ minSize }, context) {
    const check = await import('../investigate/accessibility.ts');
    const checked = await check.checkAccessibility(context, minSize);
    context.flowReports.put(checked.report);
    return checked;
  },
  present: describeAccessibility,
});
