import { createStore, type StoreApi } from 'zustand';
import type { AppSummary } from '../../shared/apps.ts';
import type { Evictions, Hello } from '../../shared/dashboard/core.ts';
import type { ControlState, DemoState, NoteSubject } from '../../shared/dashboard/live.ts';
import type { Still } from '../../shared/film.ts';
import type { Entry, EventKind } from '../../shared/timeline/entry.ts';
import type { Trace } from '../../shared/trace.ts';
import type { EngineLink } from './link.ts';
import { recall, remember } from './memory.ts';

/** The page drops what the engine drops; this bounds it under a much larger buffer. */
const MAX_ENTRIES = 20_000;

export type Entries = Partial<Record<EventKind, Entry[]>>;

export interface EngineState {
  /** Counts connections, and is 0 while there is none. Subscribe again when it changes. */
  session: number;
  /** True from a failed or lost connection until the next. */
  isOffline: boolean;
  hello?: Hello;
  apps: AppSummary[];
  /** Oldest first. */
  entries: Entries;
  evicted: Evictions;
  stills: Still[];
  control: ControlState;
  demo: DemoState;
  panel: string;
  selectedApp?: string;
  /** The id of the timeline entry that a panel should show. */
  selectedEntry?: string;
  selectedTool?: string;
  /** Set while the page shows a trace file and not the running engine. */
  trace?: Pick<Trace, 'title' | 'createdAt' | 'images'> & { name: string };
  /** Set while the developer writes a note. */
  noteDraft?: { subject?: NoteSubject };
  dialog?: 'palette' | 'connect' | 'phone' | 'shortcuts';
  /** Something that the developer asked for and that failed. */
  problem?: string;
}

type EngineStore = StoreApi<EngineState>;

interface Place extends Pick<EngineState, 'panel' | 'selectedApp' | 'selectedEntry'> {
  engineId?: string;
}

export function mergeEntries(known: Entries, arrived: Entry[]): Entries {
  const changed: Entries = {};
  for (const entry of arrived) {
    const list = (changed[entry.kind] ??= (known[entry.kind] ?? []).slice(-MAX_ENTRIES));
    let [low, high] = [0, list.length];
    while (low < high) {
      const middle = (low + high) >> 1;
      if ((list[middle]?.seq ?? 0) < entry.seq) low = middle + 1;
      else high = middle;
    }
    list.splice(low, list[low]?.seq === entry.seq ? 1 : 0, entry);
  }
  return { ...known, ...changed };
}

function dropEvicted(entries: Entries, evicted: Evictions): Entries {
  return Object.fromEntries(
    Object.entries(entries).map(([kind, list]) => {
      const firstSeq = evicted[kind as EventKind]?.firstSeq ?? 0;
      return [kind, (list[0]?.seq ?? firstSeq) < firstSeq ? list.filter(({ seq }) => seq >= firstSeq) : list];
    }),
  );
}

export function createEngineStore(link: EngineLink): EngineStore {
  const { engineId: lastEngineId, ...place } = recall<Place>(sessionStorage, 'place') ?? { panel: 'live' };
  const store = createStore<EngineState>(() => ({
    session: 0,
    isOffline: false,
    apps: [],
    entries: {},
    evicted: {},
    stills: [],
    control: { paused: false, readOnly: false, holdMs: 0, waitingNotes: [] },
    demo: { status: 'idle' },
    ...place,
  }));
  const unlessTrace = (change: (state: EngineState) => Partial<EngineState>) =>
    store.getState().trace ?? store.setState(change);
  let connections = 0;
  let engineId = lastEngineId;

  link.on('hello', (hello) => {
    if (hello.engineId !== engineId)
      unlessTrace(() => ({ entries: {}, selectedEntry: undefined, selectedApp: undefined }));
    engineId = hello.engineId;
    store.setState({ session: ++connections, isOffline: false, hello });
  });
  link.on('closed', () => store.setState({ session: 0, isOffline: true }));
  link.on('control', (control) => store.setState({ control }));
  link.on('demo', (demo) => store.setState({ demo }));
  link.on('apps', (apps) => unlessTrace(() => ({ apps })));
  link.on('stills', (stills) => unlessTrace(() => ({ stills })));
  link.on('evicted', (evicted) => unlessTrace(({ entries }) => ({ evicted, entries: dropEvicted(entries, evicted) })));
  link.on('entries', (arrived) => unlessTrace(({ entries }) => ({ entries: mergeEntries(entries, arrived) })));

  addEventListener('pagehide', () => {
    const { panel, selectedApp, selectedEntry, trace } = store.getState();
    remember(sessionStorage, 'place', {
      panel,
      selectedApp,
      selectedEntry,
      engineId: trace ? undefined : engineId,
    } satisfies Place);
  });
  return store;
}
