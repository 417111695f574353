import { z } from 'zod';
import { cut, plural } from '../../../base/text.ts';
import type { Vault } from '../../../vault/vault.ts';
import { FLOW_TIMEOUT_MS, flowArguments } from '../../flows/tools/run-flow.ts';
import type { Coverage, Line } from '../coverage.ts';
import { defineTool } from '../services.ts';
import { checkSteps, playSteps } from './steps.ts';

const MAX_LISTED = 30;
const MAX_CODE_CHARS = 100;

const andMore = (items: string[]) =>
  items.length > MAX_LISTED ? [...items.slice(0, MAX_LISTED), `and ${items.length - MAX_LISTED} more`] : items;
const placeOf = ({ file, line }: Line) => `${file}:${line}`;

function describe({ ran, missed, unwatched, unloaded, hasGap }: Coverage, since: string, vault: Vault): string[] {
  const total = ran.length + missed.length;
  const notRun = missed.map(
    (line) =>
      `${line.isPartly ? 'partly run' : hasGap ? 'not seen to run' : 'not run'} ${placeOf(line)}  ${cut(vault.redact(line.code), MAX_CODE_CHARS)}`,
  );
  return [
    total
      ? `${ran.length} of ${plural(total, 'changed line')} ran.`
      : `No line that can be watched has changed since ${since}, so no step was run.`,
    ...andMore(notRun),
    ...(hasGap && missed.length
      ? [
          'The app was not watched all the time: nothing sees the first moments of a new process. Restart it with reload_app instead.',
        ]
      : []),
    ...(unwatched.length
      ? [
          `not counted (declarations, top-level code, parts of a statement): ${andMore(unwatched.map(placeOf)).join(', ')}`,
        ]
      : []),
    ...(unloaded.length ? [`not counted (the app had not loaded them): ${andMore(unloaded).join(', ')}`] : []),
  ];
}

export const editCoverage = defineTool({
  name: 'edit_coverage',
  group: 'debug',
  description:
    'Run one action ("- tapOn: Pay") or a flow, and report how many of the lines that you changed ran, and which did not.',
  effect: 'change',
  destructive: true,
  input: z.strictObject({
    ...flowArguments,
    since: z.string().min(1).max(200).default('HEAD').describe('A git revision'),
  }),
  withheld: ['yaml'],
  neverRecorded: ['env'],
  timeoutMs: () => FLOW_TIMEOUT_MS,
  async run({ since, ...flow }, context) {
    const { call, programs, nextPointId: nextId } = context;
    checkSteps(flow);
    const appDebugger = context.debuggerOf(context.app());
    const [{ readChangedLines }, { measureCoverage }] = await Promise.all([
      import('../changed-lines.ts'),
      import('../coverage.ts'),
    ]);
    const changed = await readChangedLines(appDebugger.metro.root, since, programs, call);
    return measureCoverage(appDebugger, changed, { steps: () => playSteps(flow, context), nextId, call });
  },
  present: (coverage, { since }, { vault }) => describe(coverage, since, vault).join('\n'),
});
