import type { Size } from '../../../../shared/geometry.ts';
import type { Entry } from '../../../../shared/timeline/entry.ts';
import { isRecord } from '../../../calls/arguments.ts';
import { step, type FlowStep } from '../../../calls/flow-steps.ts';
import type { Registry } from '../../../calls/registry.ts';
import type { Data } from '../format/flow.ts';
import type { Draft } from '../format/write.ts';

/** What the steps so far have left. */
export interface Surroundings {
  size: Size;
  focused?: string;
  mocks: Map<string, FlowStep>;
}

/** What only shapes a call's result, or ties it to this session. */
const PASSING_ARGUMENTS = ['device', 'screenshot', 'verify', 'burst', 'returnPath'];

/** Whether a call is something that a flow would do again. */
export function isReplayable(call: Entry<'call'>, registry: Registry): boolean {
  const known = registry.find(call.tool);
  if (!known || call.status !== 'ok' || !isRecord(call.args)) return false;
  const tool = known.forward ? registry.resolve(call).tool : known;
  // A tool that can change things is left out where it only read, as when it listed the mocks.
  const onlyRead = call.effect === 'read' && tool.effect !== 'read';
  return call.effect === 'act' || (tool.record !== undefined && !onlyRead);
}

/** The steps that do a call again, or undefined when it depends on a ref and so cannot be stored. */
export function toSteps(call: Entry<'call'>, registry: Registry, around: Surroundings): Draft[] | undefined {
  const { tool, input } = registry.resolve(call);
  const { size, mocks, focused } = around;
  const focus = (selector?: Data) => (around.focused = JSON.stringify(selector)) === focused;
  around.focused = undefined;
  const steps = tool.record?.(input, { target: call.target ?? {}, facts: call.facts ?? {}, size, mocks, focus });
  if (steps || 'ref' in input || call.target?.secure) return steps;
  const kept = Object.entries(call.args as Data).filter(([name]) => !PASSING_ARGUMENTS.includes(name));
  return [step('call', { tool: call.tool, args: Object.fromEntries(kept) })];
}

/**
 * Joins steps that type one after another: the dashboard sends a few keys in each call. Pieces of a password are not
 * in the vault, so together they become the secret named `password`.
 */
export function joinTyping(steps: Draft[]): Draft[] {
  const joined: Draft[] = [];
  for (const next of steps) {
    const last = joined.at(-1);
    if (last?.command !== next.command || !['inputText', 'inputFromVault'].includes(next.command)) joined.push(next);
    else
      last.input =
        next.command === 'inputText' ? { text: [last.input.text, next.input.text].join('') } : { name: 'password' };
  }
  return joined;
}
