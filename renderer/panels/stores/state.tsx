import { Database } from 'lucide-react';
import { useState } from 'react';
import { CopyButton } from '../../components/copy-button.tsx';
import { EmptyState } from '../../components/empty-state.tsx';
import { formatTime } from '../../components/format.ts';
import { JsonTree } from '../../components/json-tree.tsx';
import { SearchField } from '../../components/search-field.tsx';
import { Section } from '../../components/section.tsx';
import { Segmented } from '../../components/segmented.tsx';
import { Split } from '../../components/split.tsx';
import { VirtualList } from '../../components/virtual-list.tsx';
import { Problem } from '../../components/form.tsx';
import { useEntries } from '../../engine/context.tsx';
import { useRequest } from '../../engine/use-request.ts';
import type { Panel } from '../panel.ts';
import { filterData } from './filter-data.ts';
import { NeedsJsApp } from '../../components/needs-app.tsx';
import { useTicks } from '../../engine/use-ticks.ts';

const REFRESH_MS = 1500;
const SEARCH_OPEN_DEPTH = 6;

function StoreTree({ app, index, wanted, version }: { app: string; index: number; wanted: string; version: unknown }) {
  const { data: state, error } = useRequest('inspect.store', { app, index }, version);
  const shown = wanted ? filterData(state?.data, wanted) : state?.data;
  return (
    <section className="pane" aria-label="State">
      <Problem text={error} />
      {state && (
        <Section
          title={state.isCut ? 'State (parts marked … are cut)' : 'State'}
          actions={<CopyButton text={JSON.stringify(state.data, null, 2)} />}
        >
          {wanted && shown === undefined ? (
            <p className="muted">No key or value matches.</p>
          ) : (
            <JsonTree key={wanted} value={shown} openDepth={wanted ? SEARCH_OPEN_DEPTH : 2} />
          )}
        </Section>
      )}
    </section>
  );
}

function Actions({ app, wanted }: { app: string; wanted: string }) {
  const [selectedId, select] = useState<string>();
  const actions = useEntries('action').filter(
    (action) => action.app === app && `${action.type} ${action.changed.join(' ')}`.toLowerCase().includes(wanted),
  );
  const selected = actions.find(({ id }) => id === selectedId);
  if (!actions.length)
    return (
      <EmptyState title={wanted ? 'No action matches' : 'No actions yet'}>
        Redux actions appear here as the app dispatches them.
      </EmptyState>
    );
  return (
    <Split id="actions" vertical sizes={[60, 40]} minPx={80}>
      <VirtualList
        label="Actions"
        items={actions}
        rowHeight={28}
        selectedId={selectedId}
        onSelect={({ id }) => select(id)}
        renderRow={({ id, time, type, changed, count }) => (
          <button type="button" className="row" aria-current={id === selectedId} onClick={() => select(id)}>
            <span className="muted number">{formatTime(time)}</span>
            <span className="grow mono">{count ? `${type} ×${count}` : type}</span>
            {changed.slice(0, 3).map((key) => (
              <span key={key} className="badge accent">
                {key}
              </span>
            ))}
          </button>
        )}
      />
      {selected && (
        <section className="pane" aria-label="Action">
          <Section title={selected.type} isName>
            {selected.payload === undefined ? (
              <p className="muted">
                {selected.count ? 'These came too fast for their payloads to be kept.' : 'No payload.'}
              </p>
            ) : (
              <JsonTree key={selected.id} value={selected.payload} openDepth={3} />
            )}
          </Section>
        </section>
      )}
    </Split>
  );
}

function State({ app }: { app: string }) {
  const { data: stores, error } = useRequest('inspect.stores', { app }, useTicks(REFRESH_MS));
  const [chosen, choose] = useState(0);
  const [search, setSearch] = useState('');
  const store = stores?.[chosen] ?? stores?.[0];
  const wanted = search.trim().toLowerCase();
  if (!stores || !store)
    return (
      (error ?? stores) && (
        <EmptyState title={error ? 'The stores cannot be read' : 'No store was found'} icon={Database}>
          {error ??
            'Redux, Zustand, TanStack Query, Apollo, AsyncStorage and MMKV show here once the app has used them.'}
        </EmptyState>
      )
    );
  return (
    <>
      <div className="toolbar">
        <Segmented
          label="Store"
          options={stores.map(({ index, name }) => ({ value: index, label: name }))}
          value={store.index}
          onChange={choose}
        />
        <SearchField label="Find a key, value or action" value={search} onChange={setSearch} />
        <span className="grow muted">
          {store.kind} from {store.foundIn}
        </span>
      </div>
      <Split id="state" sizes={[58, 42]}>
        <StoreTree key={store.index} app={app} index={store.index} wanted={wanted} version={stores} />
        {store.kind === 'redux' && <Actions app={app} wanted={wanted} />}
      </Split>
    </>
  );
}

export const statePanel: Panel = {
  id: 'state',
  title: 'State',
  icon: Database,
  View: () => <NeedsJsApp View={State} />,
};
