import { SearchX, Wrench } from 'lucide-react';
import { Fragment } from 'react';
import { EmptyState } from '../../components/empty-state.tsx';
import { SearchField } from '../../components/search-field.tsx';
import { Split } from '../../components/split.tsx';
import { useEngine, useEngineState } from '../../engine/context.tsx';
import { useKept } from '../../engine/memory.ts';
import { useRequest } from '../../engine/use-request.ts';
import type { Panel } from '../panel.ts';
import { ToolForm } from './tool-form.tsx';
import './tools.css';

function Tools() {
  const { store } = useEngine();
  const { data: tools = [] } = useRequest('tools.list', undefined);
  const [search, setSearch] = useKept('tool-search', '');
  const chosen = useEngineState((state) => state.selectedTool);
  const wanted = search.trim().toLowerCase();
  const named = tools.filter(({ name }) => name.includes(wanted.replaceAll(' ', '_')));
  const found = named.length ? named : tools.filter(({ description }) => description.toLowerCase().includes(wanted));
  const selected = tools.find(({ name }) => name === chosen) ?? found[0];
  return (
    <Split id="tools" sizes={[26, 74]} minPx={200}>
      <div className="pane">
        <div className="toolbar">
          <SearchField label={`Search ${tools.length} tools`} value={search} onChange={setSearch} />
        </div>
        <div className="pane tool-list" role="region" aria-label="Tool list">
          {[...new Set(found.map(({ group }) => group))].map((group) => (
            <Fragment key={group}>
              <h2 className="eyebrow">{group}</h2>
              {found
                .filter((tool) => tool.group === group)
                .sort((a, b) => Number(b.listed) - Number(a.listed))
                .map(({ name, listed }) => (
                  <button
                    key={name}
                    type="button"
                    className="row mono"
                    aria-current={name === selected?.name}
                    onClick={() => store.setState({ selectedTool: name })}
                  >
                    <span className={`grow ${listed ? '' : 'muted'}`}>{name}</span>
                  </button>
                ))}
            </Fragment>
          ))}
          {wanted && !found.length && (
            <EmptyState icon={SearchX} title="No tool matches">
              Try a word such as tap, log or mock.
            </EmptyState>
          )}
        </div>
      </div>
      <div className="pane">{selected && <ToolForm key={selected.name} tool={selected} />}</div>
    </Split>
  );
}

export const toolsPanel: Panel = { id: 'tools', title: 'Tools', icon: Wrench, View: Tools };
