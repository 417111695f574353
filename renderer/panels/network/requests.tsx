import { ArrowDownUp, Download } from 'lucide-react';
import { useMemo } from 'react';
import { version } from '../../../package.json';
import { toHar } from '../../../shared/network/har.ts';
import { AppFilter } from '../../components/app-filter.tsx';
import { download } from '../../components/download.ts';
import { EmptyState } from '../../components/empty-state.tsx';
import { formatBytes, formatDuration, plural } from '../../components/format.ts';
import { SearchField } from '../../components/search-field.tsx';
import { Segmented } from '../../components/segmented.tsx';
import { ListAndDetails } from '../../components/split.tsx';
import { VirtualList } from '../../components/virtual-list.tsx';
import { useEngine, useEngineState, useEntries } from '../../engine/context.tsx';
import { useKept } from '../../engine/memory.ts';
import { Problem } from '../../components/form.tsx';
import { isFailure, Status, type Request } from './parts.tsx';
import { RequestDetails, useExportable } from './request-details.tsx';
import { useAttempt } from '../../engine/use-attempt.ts';
import { layOut, type Bar } from './waterfall.ts';

const KINDS = {
  All: () => true,
  Failed: isFailure,
  Mocked: ({ mockedBy, condition }: Request) => Boolean(mockedBy ?? condition),
  GraphQL: ({ operation }: Request) => Boolean(operation),
  Sockets: ({ method }: Request) => method === 'WS',
};
type Kind = keyof typeof KINDS;
const KIND_OPTIONS = (Object.keys(KINDS) as Kind[]).map((value) => ({ value, label: value }));

function Row({
  request,
  bar,
  isSelected,
  onSelect,
}: {
  request: Request;
  bar?: Bar;
  isSelected: boolean;
  onSelect: () => void;
}) {
  const { id, method, url, operation, mockedBy, condition, mockNote, durationMs, responseBody, frameCount, app } =
    request;
  const [, host, path = url] = /^\w+:\/\/([^/?]*)(.*)$/s.exec(url) ?? [];
  return (
    <button type="button" className="row request-row" aria-current={isSelected} tabIndex={-1} onClick={onSelect}>
      <span className="muted mono">{id}</span>
      <span>
        <Status request={request} />
      </span>
      <span className="mono">{method}</span>
      <span className="request-name" title={url}>
        <span className="mono">{path || '/'}</span>
        {operation && <span className="badge accent">{operation}</span>}
        {(mockedBy ?? condition) && <span className="badge warning">{mockedBy ? `mock ${mockedBy}` : condition}</span>}
        {mockNote && !mockedBy && <span className="badge danger">not mocked</span>}
        {!app && <span className="badge">from host</span>}
        <span className="muted small">{host}</span>
      </span>
      <span className="number muted request-size">
        {frameCount
          ? plural(frameCount, 'frame')
          : responseBody?.bytes !== undefined && formatBytes(responseBody.bytes)}
      </span>
      <span className="number muted">{durationMs !== undefined && formatDuration(durationMs)}</span>
      <span className="waterfall" aria-hidden>
        {bar && (
          <span
            className={isFailure(request) ? 'failed' : request.state}
            style={{ marginLeft: `${bar.start}%`, width: `${bar.width}%` }}
          >
            <span style={{ width: `${bar.waiting}%` }} />
          </span>
        )}
      </span>
    </button>
  );
}

export function Requests() {
  const { store } = useEngine();
  const all = useEntries('request');
  const apps = useEngineState((state) => state.apps);
  const selectedId = useEngineState(({ selectedEntry }) => selectedEntry);
  const [filter, setFilter] = useKept('request-filter', { search: '', kind: 'All' as Kind, app: '' });
  const { search, kind } = filter;
  const appId = apps.some(({ id }) => id === filter.app) ? filter.app : '';
  const { problem, attempt } = useAttempt();
  const exportable = useExportable();
  const shown = useMemo(() => {
    const words = search.toLowerCase().split(/\s+/);
    return all.filter((request) => {
      const text = `${request.method} ${request.url} ${request.operation ?? ''} ${request.status ?? ''}`.toLowerCase();
      return KINDS[kind](request) && (!appId || request.app === appId) && words.every((word) => text.includes(word));
    });
  }, [all, search, kind, appId]);
  const bars = useMemo(() => layOut(shown), [shown]);
  const selected = all.find(({ id }) => id === selectedId);
  const select = (request?: Request) => store.setState({ selectedEntry: request?.id });

  if (!all.length)
    return (
      <EmptyState icon={ArrowDownUp} title="No requests yet">
        An attached app's fetch, XHR and WebSocket traffic appears here.
      </EmptyState>
    );
  return (
    <>
      <div className="toolbar">
        <SearchField
          label="Filter by URL, method or status"
          value={search}
          onChange={(value) => setFilter({ ...filter, search: value })}
        />
        <Segmented
          label="Kind of request"
          options={KIND_OPTIONS}
          value={kind}
          onChange={(value) => setFilter({ ...filter, kind: value })}
        />
        <AppFilter value={appId} onChange={(app) => setFilter({ ...filter, app })} />
        <span className="grow one-line muted small">
          {shown.length < all.length && `${shown.length} of `}
          {plural(all.length, 'request')}
        </span>
        <button
          type="button"
          className="button"
          disabled={!shown.length}
          onClick={() => attempt(async () => download('appglass.har', toHar(await exportable(shown), version)))}
        >
          <Download size={14} aria-hidden /> Export HAR
        </button>
      </div>
      <Problem text={problem} />
      <ListAndDetails id="network" sizes={[56, 44]}>
        <div className="pane request-table">
          <div className="row request-row eyebrow" aria-hidden>
            <span>Id</span>
            <span>Status</span>
            <span>Method</span>
            <span>Path</span>
            <span className="number request-size">Size</span>
            <span className="number">Time</span>
            <span className="waterfall">Waterfall</span>
          </div>
          {shown.length ? (
            <VirtualList
              label="Requests"
              items={shown}
              rowHeight={28}
              selectedId={selectedId}
              onSelect={select}
              renderRow={(request) => (
                <Row
                  request={request}
                  bar={bars.get(request.id)}
                  isSelected={request.id === selectedId}
                  onSelect={() => select(request)}
                />
              )}
            />
          ) : (
            <EmptyState title="No request matches">Change the filter to see more.</EmptyState>
          )}
        </div>
        {selected && <RequestDetails request={selected} onClose={() => select()} />}
      </ListAndDetails>
    </>
  );
}
