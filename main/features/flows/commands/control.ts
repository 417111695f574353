import { z } from 'zod';
import { interpolate } from '../format/expressions.ts';
import { flag, integer, name, text, variables, word } from '../format/fields.ts';
import { LIMITS, type Body } from '../format/flow.ts';
import { selector } from '../format/selector.ts';
import type { FlowRun } from '../run/run.ts';
import { defineCommand, options, SKIPPED } from './command.ts';
import { isTrue } from './sight.ts';

const MAX_RETRIES = 3;

const condition = z.strictObject({
  visible: selector.optional(),
  notVisible: selector.optional(),
  platform: word('android', 'ios', 'web').optional(),
  true: text.optional(),
  label: text.optional(),
  optional: flag.optional(),
});

/** All of a condition's parts must hold. */
async function holds(parts: z.output<typeof condition>, { target }: FlowRun): Promise<boolean> {
  if (parts.platform && parts.platform !== target.platform) return false;
  if (parts.true !== undefined && !isTrue(parts.true)) return false;
  if (parts.visible && !(await target.find(parts.visible, target.optionalWaitMs))) return false;
  return !parts.notVisible || target.isGone(parts.notVisible, target.optionalWaitMs);
}

/** The loader reads `commands` into the step's inner body. */
const commands = z.undefined().optional();
const file = name.optional();

export const CONTROL_COMMANDS = {
  runFlow: defineCommand({
    short: 'file',
    hasSteps: true,
    input: options({ file, commands, when: condition.optional(), env: variables.optional() }),
    async run({ when, env }, run, { inner }) {
      return when && !(await holds(when, run)) ? SKIPPED : run.runBody(inner as Body, env);
    },
  }),
  repeat: defineCommand({
    hasSteps: true,
    input: options({ times: integer(0, LIMITS.stepsRun).optional(), while: condition.optional(), commands }).refine(
      (input) => input.times !== undefined || input.while,
      'needs times or while',
    ),
    async run({ times = Infinity }, run, { inner, input }) {
      // The condition is filled in afresh, because a round may change its variables.
      const goesOn = () => holds(condition.parse(interpolate(input.while ?? {}, run.variables, true)), run);
      let rounds = 0;
      for (; rounds < times && (await goesOn()); rounds++) await run.runBody(inner as Body);
      return rounds ? undefined : SKIPPED;
    },
  }),
  retry: defineCommand({
    hasSteps: true,
    input: options({ maxRetries: integer(0, 1000).default(1), file, commands, env: variables.optional() }),
    async run({ maxRetries, env }, run, { inner }) {
      for (let retries = 0; ; retries++) {
        const from = run.report.steps.length;
        try {
          return await run.runBody(inner as Body, env);
        } catch (error) {
          if (retries >= Math.min(maxRetries, MAX_RETRIES) || !run.canRecoverFrom(error)) throw error;
          run.forgive(from);
        }
      }
    },
  }),
};
