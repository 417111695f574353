import { useEngineState, useIsTrace } from '../engine/context.tsx';
import { PANELS } from '../panels/index.ts';
import { livePanel } from '../panels/live/live.tsx';
import { TRACE_PANELS, type Panel } from '../panels/panel.ts';

export function usePanels(): { panels: readonly Panel[]; current: Panel } {
  const isTrace = useIsTrace();
  const chosen = useEngineState(({ panel }) => panel);
  const panels = isTrace
    ? PANELS.filter(({ id }) => TRACE_PANELS.includes(id)).map((panel) =>
        panel === livePanel ? { ...panel, title: 'Calls' } : panel,
      )
    : PANELS;
  return { panels, current: panels.find(({ id }) => id === chosen) ?? panels[0] ?? livePanel };
}
