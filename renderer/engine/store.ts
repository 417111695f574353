import { createStore, type StoreApi } from 'zustand';
import type { AppSummary } from '../../shared/apps.ts';
import type { NoteSubject } from '../../shared/dashboard/control.ts';
import type { Entry, EventKind } from '../../shared/timeline/entry.ts';
import type { EngineLink } from './link.ts';

const MAX_ENTRIES = 5000;

export interface EngineState {
  /** Counts connections, and is 0 while there is none. Subscribe again when it changes. */
  session: number;
  endpointUrl?: string;
  apps: AppSummary[];
  /** Oldest first. */
  entries: Partial<Record<EventKind, Entry[]>>;
  panel: string;
  selectedApp?: string;
  /** The id of the timeline entry that a panel should show. */
  selectedEntry?: string;
  /** Set while the page shows a trace file and not the running engine. */
  trace?: { name: string };
  /** Set while the developer writes a note. */
  noteDraft?: { subject?: NoteSubject };
}

function merge(known: Entry[], arrived: Entry[]): Entry[] {
  const merged = [...known];
  for (const entry of arrived) {
    const before = merged.findLastIndex(({ seq }) => seq <= entry.seq);
    if (merged[before]?.seq === entry.seq) merged[before] = entry;
    else merged.splice(before + 1, 0, entry);
  }
  return merged.slice(-MAX_ENTRIES);
}

export function createEngineStore(link: EngineLink): StoreApi<EngineState> {
  const store = createStore<EngineState>(() => ({ session: 0, apps: [], entries: {}, panel: 'live' }));
  let connections = 0;
  link.on('hello', ({ url }) => store.setState({ session: ++connections, endpointUrl: url, entries: {} }));
  link.on('closed', () => store.setState({ session: 0 }));
  link.on('apps', (apps) => store.setState({ apps }));
  link.on('entries', (arrived) => {
    const entries = { ...store.getState().entries };
    for (const kind of new Set(arrived.map((entry) => entry.kind)))
      entries[kind] = merge(
        entries[kind] ?? [],
        arrived.filter((entry) => entry.kind === kind),
      );
    store.setState({ entries });
  });
  return store;
}
