import { Bot, CircleX, MessageSquare, SearchX } from 'lucide-react';
import { useMemo } from 'react';
import { summarizeCall } from '../../../shared/phrases.ts';
import type { Entry } from '../../../shared/timeline/entry.ts';
import { AppFilter } from '../../components/app-filter.tsx';
import { EmptyState } from '../../components/empty-state.tsx';
import { formatDuration } from '../../components/format.ts';
import { IconButton } from '../../components/icon-button.tsx';
import { SearchField } from '../../components/search-field.tsx';
import { VirtualList } from '../../components/virtual-list.tsx';
import { useEngine, useEngineState, useEntries } from '../../engine/context.tsx';
import { useKept } from '../../engine/memory.ts';
import { CancelButton, looksOf, StatusIcon, tokensOf, type CallerLook } from './call-parts.tsx';

const ROW_PX = 48;
const NO_FILTER = { text: '', caller: '', app: '', failedOnly: false };

interface RowProps {
  call: Entry<'call'>;
  look?: CallerLook;
  showApp: boolean;
  isSelected: boolean;
  onClick: () => void;
}

function CallRow({ call, look, showApp, isSelected, onClick }: RowProps) {
  const { status, held, errorCode, durationMs = 0 } = call;
  return (
    <div className={`call-row ${status} ${call.parent ? 'step' : ''}`}>
      <button type="button" className="row" aria-current={isSelected} tabIndex={-1} onClick={onClick}>
        <StatusIcon call={call} />
        <span className="grow summary">{summarizeCall(call)}</span>
        <span className="number small">
          {status === 'running' ? (held ? 'held' : 'running') : formatDuration(durationMs)}
        </span>
        <span className="grow byline small muted">
          <span style={{ color: look?.colour }}>{look?.name}</span> · {call.tool}
          {showApp && call.app && ` · ${call.app}`}
          {errorCode && <span className="danger"> · {errorCode}</span>}
          {call.notes && <MessageSquare size={12} className="info" role="img" aria-label="carried your message" />}
        </span>
        <span className="number small muted">{status !== 'running' && tokensOf(call)}</span>
      </button>
      <CancelButton call={call} />
    </div>
  );
}

export function Feed({ selectedId }: { selectedId?: string }) {
  const { store } = useEngine();
  const calls = useEntries('call');
  const apps = useEngineState((state) => state.apps);
  const [kept, setFilter] = useKept('call-filter', NO_FILTER);
  const looks = useMemo(() => looksOf(calls), [calls]);
  // A filter for an agent or app that has gone would hide everything, with no control left to undo it.
  const caller = looks.has(kept.caller) ? kept.caller : '';
  const app = apps.some(({ id }) => id === kept.app) ? kept.app : '';
  const { text, failedOnly } = kept;
  const shown = useMemo(() => {
    const wanted = text.trim().toLowerCase();
    return calls.filter(
      (call) =>
        (!caller || call.caller.id === caller) &&
        (!app || call.app === app) &&
        (!failedOnly || call.status === 'failed') &&
        (!wanted || `${call.tool} ${summarizeCall(call)} ${call.result ?? ''}`.toLowerCase().includes(wanted)),
    );
  }, [calls, caller, app, failedOnly, text]);
  const select = (selectedEntry?: string) => store.setState({ selectedEntry });

  if (!calls.length) {
    const connect = (
      <button type="button" className="button primary" onClick={() => store.setState({ dialog: 'connect' })}>
        Connect an agent
      </button>
    );
    return (
      <EmptyState icon={Bot} title="No calls yet" actions={connect}>
        Ask your agent to look at the app. Each of its steps appears here as it happens.
      </EmptyState>
    );
  }
  return (
    <>
      <div className="toolbar feed-filters">
        <SearchField label="Search calls" value={text} onChange={(value) => setFilter({ ...kept, text: value })} />
        {looks.size > 1 && (
          <select
            className="field"
            aria-label="Agent"
            value={caller}
            onChange={({ target }) => setFilter({ ...kept, caller: target.value })}
          >
            <option value="">Everyone</option>
            {[...looks].map(([id, { name }]) => (
              <option key={id} value={id}>
                {name}
              </option>
            ))}
          </select>
        )}
        <AppFilter value={app} onChange={(value) => setFilter({ ...kept, app: value })} />
        <IconButton
          icon={CircleX}
          label="Only failures"
          aria-pressed={failedOnly}
          onClick={() => setFilter({ ...kept, failedOnly: !failedOnly })}
        />
      </div>
      {shown.length ? (
        <VirtualList
          label="Calls"
          items={shown}
          rowHeight={ROW_PX}
          selectedId={selectedId}
          onSelect={({ id }) => select(id)}
          renderRow={(call) => (
            <CallRow
              call={call}
              look={looks.get(call.caller.id)}
              showApp={apps.length > 1}
              isSelected={call.id === selectedId}
              onClick={() => select(call.id)}
            />
          )}
        />
      ) : (
        <EmptyState
          icon={SearchX}
          title="No call matches"
          actions={
            <button type="button" className="button" onClick={() => setFilter(NO_FILTER)}>
              Clear the filters
            </button>
          }
        >
          The filters hide all {calls.length} of them.
        </EmptyState>
      )}
    </>
  );
}
