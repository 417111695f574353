import { z } from 'zod';
import { oneLine } from '../../../base/text.ts';
import { FLOW_TIMEOUT_MS, flowArguments } from '../../flows/tools/run-flow.ts';
import { identityOf, profileCpu as measure, type CpuProfile, type FunctionTime } from '../cpu.ts';
import { defineTool } from '../services.ts';
import { checkSteps, playSteps } from './steps.ts';

const MAX_LIBRARIES = 4;
const MAX_GONE = 3;

const inMs = (ms: number) => `${Math.round(ms)} ms`;

function describe({ busyMs, functions, libraries }: CpuProfile, before: CpuProfile | undefined, limit: number): string {
  const earlier = new Map(before?.functions.map((row) => [identityOf(row), row]));
  const was = (ms: number | undefined) => (before ? ` (was ${Math.round(ms ?? 0)})` : '');
  const lineOf = (row: FunctionTime) =>
    `${inMs(row.selfMs)}${was(earlier.get(identityOf(row))?.selfMs)}  ${oneLine(row.name)}  ${row.file}${row.line ? `:${row.line}` : ''}${Math.round(row.totalMs) > Math.round(row.selfMs) ? `  ${inMs(row.totalMs)} with its callees` : ''}`;
  const present = new Set(functions.map(identityOf));
  const gone = (before?.functions ?? [])
    .filter((row) => row.selfMs && !present.has(identityOf(row)))
    .slice(0, MAX_GONE);
  const outside = libraries.slice(0, MAX_LIBRARIES).map(([name, ms]) => `${name} ${inMs(ms)}`);
  return [
    `The JS thread was busy for ${inMs(busyMs)}${was(before?.busyMs)}, by sampling. ${functions.length ? "The app's functions, each with the library code that it calls:" : "No sample fell in the app's own functions."}`,
    ...functions.slice(0, limit).map(lineOf),
    ...(functions.length > limit ? [`and ${functions.length - limit} faster ones; raise limit`] : []),
    ...gone.map((row) => lineOf({ ...row, line: undefined, selfMs: 0, totalMs: 0 })),
    ...(outside.length ? [`outside them: ${outside.join(', ')}`] : []),
  ].join('\n');
}

export const profileCpu = defineTool({
  name: 'profile_cpu',
  group: 'debug',
  description:
    'Run one action ("- tapOn: Pay") or a flow, and name the slowest of the app\'s functions, with file and line. The same steps again are set against the previous run.',
  effect: 'change',
  destructive: true,
  input: z.strictObject({ ...flowArguments, limit: z.int().min(1).max(200).default(10) }),
  withheld: ['yaml'],
  neverRecorded: ['env'],
  timeoutMs: () => FLOW_TIMEOUT_MS,
  async run({ limit: _limit, ...flow }, context) {
    const { app, call, cpuProfiles } = context;
    checkSteps(flow);
    const profile = await measure(context.debuggerOf(app()), () => playSteps(flow, context), call);
    const subject = JSON.stringify([app().id, flow.path ?? flow.yaml?.trim()]);
    const before = cpuProfiles.get(subject);
    cpuProfiles.set(subject, profile);
    return { profile, before };
  },
  present: ({ profile, before }, { limit }) => describe(profile, before, limit),
});
