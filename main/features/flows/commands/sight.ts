import { ToolError } from '../../../base/errors.ts';
import { milliseconds, text } from '../format/fields.ts';
import {
  describeSelector,
  NEEDS_SELECTOR,
  selector,
  selectorFields,
  selects,
  type Selector,
} from '../format/selector.ts';
import type { Target } from '../run/target.ts';
import { defineCommand, options } from './command.ts';

const selecting = options(selectorFields).refine(selects, NEEDS_SELECTOR);

/** Maestro's reading of a value as a condition. */
export const isTrue = (value: string): boolean =>
  !['', 'false', 'undefined', 'null'].includes(value.trim().toLowerCase()) && Number(value) !== 0;

async function needGone(target: Target, wanted: Selector, timeoutMs?: number): Promise<void> {
  if (!(await target.isGone(wanted, timeoutMs)))
    throw new ToolError('still_visible', `${describeSelector(wanted)} is still on screen.`, {
      hint: 'If it takes longer to go, use extendedWaitUntil with a timeout.',
    });
}

export const SIGHT_COMMANDS = {
  assertVisible: defineCommand({
    short: 'text',
    input: selecting,
    run: async (input, { target }) => void (await target.need(input)),
  }),
  assertNotVisible: defineCommand({
    short: 'text',
    input: selecting,
    run: (input, { target }) => needGone(target, input),
  }),
  extendedWaitUntil: defineCommand({
    input: options({
      visible: selector.optional(),
      notVisible: selector.optional(),
      timeout: milliseconds.optional(),
    }).refine(({ visible, notVisible }) => visible ?? notVisible, 'needs visible or notVisible'),
    async run({ visible, notVisible, timeout }, { target }) {
      if (visible) await target.need(visible, timeout);
      if (notVisible) await needGone(target, notVisible, timeout);
    },
  }),
  assertTrue: defineCommand({
    short: 'condition',
    input: options({ condition: text }),
    async run({ condition }) {
      if (!isTrue(condition))
        throw new ToolError('not_true', `The condition is ${condition || 'empty'}.`, {
          hint: 'Check the values of its variables.',
        });
    },
  }),
};
