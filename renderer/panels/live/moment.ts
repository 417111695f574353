import type { Still } from '../../../shared/film.ts';
import type { Entry } from '../../../shared/timeline/entry.ts';
import { useEngineState, useEntries, useIsTrace, useSelectedApp } from '../../engine/context.tsx';

/** The point in time that the live view shows. */
export interface Moment {
  /** True while nothing is selected, and the view follows what happens. */
  isPresent: boolean;
  app?: string;
  call?: Entry<'call'>;
  still?: Still;
}

export const stillOf = (stills: Still[], side: 'before' | 'after', callId: string): Still | undefined =>
  stills.findLast((still) => still[side].includes(callId));

/** A touch is drawn on the screen that it landed on. A call without pictures gets the last one before it. */
function bestStill(stills: Still[], { id, target, app, time }: Entry<'call'>): Still | undefined {
  const before = stillOf(stills, 'before', id);
  return (
    (target && before) ??
    stillOf(stills, 'after', id) ??
    before ??
    stills.findLast((still) => still.time <= time && (!app || still.app === app))
  );
}

export function useMoment(): Moment {
  const calls = useEntries('call');
  const stills = useEngineState((state) => state.stills);
  const selected = useEngineState((state) => state.selectedEntry);
  const isTrace = useIsTrace();
  const app = useSelectedApp()?.id;
  const callWith = (id?: string) => calls.findLast((call) => call.id === id);

  // The selection is a call, a still, or both with a space between.
  const ids = selected?.split(' ') ?? [];
  const still = stills.find(({ id }) => ids.includes(id));
  if (still) {
    const call =
      callWith(ids[0]) ??
      callWith(still.before[0]) ??
      callWith(still.after.at(-1)) ??
      calls.findLast(({ time }) => time <= still.time) ??
      calls[0];
    return { isPresent: false, app: still.app, still, call };
  }
  const call = callWith(selected) ?? (isTrace ? calls.at(-1) : undefined);
  // While a flow runs, its step is the news. Afterwards its own result is.
  const outermost = calls.findLast(({ parent }) => !parent);
  const latest = outermost && outermost.status !== 'running' ? outermost : calls.at(-1);
  if (!call) return { isPresent: !isTrace, app, call: latest };
  const shown = bestStill(stills, call);
  return { isPresent: false, app: shown?.app ?? call.app ?? app, call, still: shown };
}
