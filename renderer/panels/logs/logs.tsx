import { Ban, ScrollText, SearchX } from 'lucide-react';
import { useDeferredValue, useMemo } from 'react';
import type { Entry } from '../../../shared/timeline/entry.ts';
import { AppFilter } from '../../components/app-filter.tsx';
import { EmptyState } from '../../components/empty-state.tsx';
import { formatCount, formatPreciseTime, plural } from '../../components/format.ts';
import { IconButton } from '../../components/icon-button.tsx';
import { SearchField } from '../../components/search-field.tsx';
import { Segmented } from '../../components/segmented.tsx';
import { ListAndDetails } from '../../components/split.tsx';
import { VirtualList } from '../../components/virtual-list.tsx';
import { useEngine, useEngineState, useEntries, useIsTrace, useSelectedApp } from '../../engine/context.tsx';
import { useKept } from '../../engine/memory.ts';
import type { Panel } from '../panel.ts';
import { LevelIcon, LogDetails } from './log-details.tsx';
import { Prompt } from './prompt.tsx';
import './logs.css';

type Log = Entry<'log'>;

const ROW_PX = 25;
const MAX_ROW_CHARS = 400;
const LEVELS = {
  All: undefined,
  Errors: ['error'],
  Warnings: ['warn'],
  Info: ['log', 'info'],
  Debug: ['debug'],
} satisfies Record<string, string[] | undefined>;
const NO_FILTER = { text: '', level: 'All' as keyof typeof LEVELS, app: '', clearedAt: 0 };

const isOfLevel = ({ level, divider }: Log, name: keyof typeof LEVELS) =>
  name === 'All' || (!divider && LEVELS[name].includes(level));

function LogRow({
  log,
  showApp,
  isSelected,
  onClick,
}: {
  log: Log;
  showApp: boolean;
  isSelected: boolean;
  onClick: () => void;
}) {
  const { level, message, count, time, stack, native, fatal } = log;
  if (log.divider) return <div className="row log-divider small muted">{message}</div>;
  const source = stack?.find(({ mapped, library, stale }) => mapped && !library && !stale);
  return (
    <button
      type="button"
      className={`row mono log-row level-${level}`}
      tabIndex={-1}
      aria-current={isSelected}
      onClick={onClick}
    >
      <span className="muted">{formatPreciseTime(time)}</span>
      <LevelIcon level={level} />
      {showApp && <span className="badge">{log.app}</span>}
      {native && <span className="badge">{native.tag}</span>}
      {fatal && <span className="badge">not caught</span>}
      {count > 1 && <span className="badge info">×{count}</span>}
      <span className="grow">{message.slice(0, MAX_ROW_CHARS)}</span>
      {source && (
        <span className="muted">
          {source.file.split(/[\\/]/).at(-1)}:{source.line}
        </span>
      )}
    </button>
  );
}

function Logs() {
  const { store } = useEngine();
  const logs = useDeferredValue(useEntries('log'));
  const apps = useEngineState((state) => state.apps);
  const dropped = useEngineState(({ evicted }) => evicted.log?.count ?? 0);
  const selectedId = useEngineState((state) => state.selectedEntry);
  const isTrace = useIsTrace();
  const [filter, setFilter] = useKept(isTrace ? 'trace-log-filter' : 'log-filter', NO_FILTER);
  const { text, level, clearedAt } = filter;
  const app = apps.some(({ id }) => id === filter.app) ? filter.app : '';
  const found = useMemo(() => {
    const wanted = text.trim().toLowerCase();
    return logs.filter(
      (log) =>
        log.time > clearedAt && (!app || log.app === app) && (!wanted || log.message.toLowerCase().includes(wanted)),
    );
  }, [logs, text, app, clearedAt]);
  const shown = found.filter((log) => isOfLevel(log, level));
  const selected = logs.find(({ id }) => id === selectedId);
  const select = (selectedEntry?: string) => store.setState({ selectedEntry });

  if (!logs.length)
    return (
      <EmptyState icon={ScrollText} title="No logs yet">
        Start your app. Whatever it writes to the console appears here.
      </EmptyState>
    );
  const options = (Object.keys(LEVELS) as (keyof typeof LEVELS)[]).map((name) => {
    const count = name === 'Errors' || name === 'Warnings' ? found.filter((log) => isOfLevel(log, name)).length : 0;
    return {
      value: name,
      label: (
        <>
          {name}
          {count > 0 && <span className={name === 'Errors' ? 'danger' : 'warning'}>{formatCount(count)}</span>}
        </>
      ),
    };
  });
  return (
    <>
      <div className="toolbar">
        <SearchField label="Search logs" value={text} onChange={(value) => setFilter({ ...filter, text: value })} />
        <Segmented
          label="Level"
          options={options}
          value={level}
          onChange={(value) => setFilter({ ...filter, level: value })}
        />
        <AppFilter value={app} onChange={(value) => setFilter({ ...filter, app: value })} />
        <span className="grow one-line number small muted">
          {plural(shown.length, 'line')}
          {dropped > 0 && `, ${formatCount(dropped)} older dropped`}
        </span>
        {!isTrace && (
          <IconButton
            icon={Ban}
            label="Clear this view"
            onClick={() => setFilter({ ...filter, clearedAt: logs.at(-1)?.time ?? 0 })}
          />
        )}
      </div>
      <ListAndDetails id="logs" sizes={[62, 38]}>
        {shown.length ? (
          <VirtualList
            label="Logs"
            items={shown}
            rowHeight={ROW_PX}
            selectedId={selectedId}
            onSelect={({ id }) => select(id)}
            renderRow={(log) => (
              <LogRow
                log={log}
                showApp={apps.length > 1}
                isSelected={log === selected}
                onClick={() => select(log.id)}
              />
            )}
          />
        ) : (
          <EmptyState
            icon={SearchX}
            title="Nothing to show"
            actions={
              <button type="button" className="button" onClick={() => setFilter(NO_FILTER)}>
                Show everything
              </button>
            }
          >
            {plural(logs.length, 'line')} hidden by the filters or cleared. New ones appear here.
          </EmptyState>
        )}
        {selected && <LogDetails key={selected.id} log={selected} onClose={() => select()} />}
      </ListAndDetails>
    </>
  );
}

function Console() {
  const app = useSelectedApp();
  const isTrace = useIsTrace();
  return (
    <>
      <Logs />
      {!isTrace && app?.runtime && app.state === 'connected' && <Prompt app={app.id} />}
    </>
  );
}

function ErrorBadge() {
  const errors = useEngineState(
    ({ entries }) =>
      entries.log?.reduce((sum, log) => sum + Number(log.kind === 'log' && log.level === 'error'), 0) ?? 0,
  );
  return (
    errors > 0 && (
      <span className="badge danger" title="Errors">
        {formatCount(errors)}
      </span>
    )
  );
}

export const logsPanel: Panel = { id: 'logs', title: 'Logs', icon: ScrollText, View: Console, Badge: ErrorBadge };
