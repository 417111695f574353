import { createContext, useContext, useMemo, type ReactNode } from 'react';
import { useStore, type StoreApi } from 'zustand';
import type { AppSummary } from '../../shared/apps.ts';
import type { Entry, EventKind } from '../../shared/timeline/entry.ts';
import type { EngineLink } from './link.ts';
import { createEngineStore, type EngineState } from './store.ts';

export interface Engine {
  link: EngineLink;
  store: StoreApi<EngineState>;
}

const EngineContext = createContext<Engine | undefined>(undefined);
const NO_ENTRIES: never[] = [];

export function EngineProvider({ link, children }: { link: EngineLink; children: ReactNode }) {
  const engine = useMemo(() => ({ link, store: createEngineStore(link) }), [link]);
  return <EngineContext value={engine}>{children}</EngineContext>;
}

export function useEngine(): Engine {
  const engine = useContext(EngineContext);
  if (!engine) throw new Error('useEngine needs an EngineProvider.');
  return engine;
}

export const useEngineState = <T,>(select: (state: EngineState) => T): T => useStore(useEngine().store, select);

/** Whether the page shows a trace file, and not the running engine. */
export const useIsTrace = (): boolean => useEngineState(({ trace }) => trace !== undefined);

export const useEntries = <Kind extends EventKind>(kind: Kind): Entry<Kind>[] =>
  useEngineState((state) => state.entries[kind] ?? NO_ENTRIES) as unknown as Entry<Kind>[];

/** The app that the developer chose, or else the first live one. */
export const useSelectedApp = (): AppSummary | undefined =>
  useEngineState(
    ({ apps, selectedApp }) =>
      apps.find(({ id }) => id === selectedApp) ?? apps.find(({ state }) => state === 'connected') ?? apps[0],
  );
