// Lays a sweep's mocks over a flow, so that each start of the app has them.
import type { MockRule } from '../commands/calls.ts';
import { escapePlaceholders, mapStrings } from '../format/expressions.ts';
import { allSteps, type Body, type Data, type Flow, type Step } from '../format/flow.ts';
import { clearsState } from '../run/named-app.ts';

const STOPS = ['clearState', 'stopApp', 'killApp'];

/** Mocks cover every start of a page, only a reload of a native app, and no start of one in Expo Go. */
export type Start = 'web' | 'native' | 'uncovered';

export const madeStep = (flow: Flow, command: string, input: Data = {}): Step => ({
  file: flow.file,
  line: 1,
  folder: '',
  command,
  input,
});

/** A mock as the loader would have read it, with its scalars as text. */
export const mockStep = (flow: Flow, rule: MockRule): Step =>
  madeStep(
    flow,
    'mock',
    mapStrings(
      JSON.parse(
        JSON.stringify(rule, (_key, value: unknown) => (typeof value === 'number' ? String(value) : value)),
      ) as Data,
      escapePlaceholders,
    ),
  );

/** The `launchApp` steps that start a new process, and not a reload. */
export function coldLaunches(flow: Flow): Step[] {
  let isStopped = false;
  return allSteps(flow).filter((step) => {
    const isCold = step.command === 'launchApp' && (isStopped || clearsState(step));
    isStopped = STOPS.includes(step.command) || (isStopped && !isCold);
    return isCold;
  });
}

function replaceSteps<Steps extends Body>(body: Steps, replace: (step: Step) => Step[]): Steps {
  const each = (steps: Step[]) =>
    steps.flatMap((step) => {
      if (!step.inner) return replace(step);
      const inner = replaceSteps(step.inner, replace);
      const isChanged = allSteps(inner).length > allSteps(step.inner).length;
      // A subflow that has changed is no longer its file, and is written out.
      return isChanged ? { ...step, inner, input: { ...step.input, file: undefined } } : step;
    });
  return { ...body, onStart: each(body.onStart), steps: each(body.steps), onComplete: each(body.onComplete) };
}

/**
 * The flow as one list that begins from a fresh start, with `mocks` laid over those that it opens with. A start that
 * mocks cannot cover is made without them, and is followed by them and by a reload, where they can cover that.
 */
export function withMocks(flow: Flow, mocks: Step[], start: Start): Flow {
  const steps = [...flow.onStart, ...flow.steps];
  const opening = Math.max(
    0,
    steps.findIndex(({ command }) => command !== 'mock'),
  );
  const first = allSteps(flow).find(({ command, inner }) => !inner && !['mock', ...STOPS].includes(command));
  const launches = first?.command === 'launchApp' && first.input.stopApp === undefined;
  const added = [...mocks, ...(launches ? [] : [madeStep(flow, 'launchApp')])];
  const whole = { ...flow, onStart: [], steps: steps.toSpliced(opening, 0, ...added) };
  if (start === 'web') return whole;
  const cold = coldLaunches(whole);
  return replaceSteps(whole, (step) => {
    if (start === 'uncovered' ? step.command !== 'launchApp' : !cold.includes(step)) return [step];
    const reload = start === 'native' ? [madeStep(flow, 'launchApp', { appId: step.input.appId })] : [];
    return [...(mocks.length ? [madeStep(flow, 'clearMocks')] : []), step, ...mocks, ...reload];
  });
}
