import { ChartColumn } from 'lucide-react';
import { useState } from 'react';
import type { UsageCounts, UsageReport } from '../../../shared/usage.ts';
import { EmptyState } from '../../components/empty-state.tsx';
import { formatCount, formatDuration } from '../../components/format.ts';
import { useEngine, useEngineState } from '../../engine/context.tsx';
import { useRequest } from '../../engine/use-request.ts';
import type { Panel } from '../panel.ts';
import { DayChart } from './day-chart.tsx';
import './usage.css';

type ToolUsage = UsageReport['tools'][number];

const percent = (share: number) => `${(100 * share).toFixed(share > 0 && share < 0.1 ? 1 : 0)}%`;

const COLUMNS: {
  title: string;
  tone: string;
  valueOf: (tool: ToolUsage) => number;
  format: (value: number) => string;
  full?: number;
}[] = [
  { title: 'Calls', tone: 'accent', valueOf: ({ calls }) => calls, format: formatCount },
  {
    title: 'Failure rate',
    tone: 'danger',
    valueOf: ({ calls, failures }) => failures / calls,
    format: percent,
    full: 1,
  },
  { title: 'Median', tone: 'info', valueOf: ({ medianMs }) => medianMs, format: formatDuration },
  { title: '95th percentile', tone: 'info', valueOf: ({ p95Ms }) => p95Ms, format: formatDuration },
  {
    title: 'Tokens a call',
    tone: 'violet',
    valueOf: ({ calls, tokens }) => Math.round(tokens / calls),
    format: formatCount,
  },
];

function ToolChart({ tools }: { tools: ToolUsage[] }) {
  const [order, setOrder] = useState(COLUMNS[0]);
  const columns = COLUMNS.map((column) => ({
    ...column,
    full: column.full ?? Math.max(1, ...tools.map(column.valueOf)),
  }));
  return (
    <table className="table usage-table" aria-label="Usage by tool">
      <thead>
        <tr>
          <th scope="col">Tool</th>
          {COLUMNS.map((column) => (
            <th key={column.title} scope="col" aria-sort={column === order ? 'descending' : undefined}>
              <button type="button" onClick={() => setOrder(column)}>
                {column.title}
                {column === order && <span aria-hidden> ↓</span>}
              </button>
            </th>
          ))}
        </tr>
      </thead>
      <tbody>
        {tools
          .toSorted((a, b) => (order ? order.valueOf(b) - order.valueOf(a) : 0))
          .map((tool) => (
            <tr key={tool.tool}>
              <th scope="row" className="mono">
                {tool.tool}
              </th>
              {columns.map(({ title, tone, valueOf, format, full }) => (
                <td key={title}>
                  <span className="measure">
                    <span className="number">{format(valueOf(tool))}</span>
                    <span className="bar">
                      <span style={{ width: percent(valueOf(tool) / full), background: `var(--${tone})` }} />
                    </span>
                  </span>
                </td>
              ))}
            </tr>
          ))}
      </tbody>
    </table>
  );
}

function Usage() {
  const { store } = useEngine();
  const lastEnded = useEngineState(
    ({ entries }) => entries.call?.findLast((call) => call.kind === 'call' && call.status !== 'running')?.id,
  );
  const { data, error } = useRequest('usage.get', undefined, lastEnded);
  if (!data)
    return (
      error && (
        <div className="padded">
          <p className="problem" role="alert">
            {error}
          </p>
        </div>
      )
    );
  if (!data.tools.length) {
    const connect = (
      <button type="button" className="button primary" onClick={() => store.setState({ dialog: 'connect' })}>
        Connect an agent
      </button>
    );
    return (
      <EmptyState icon={ChartColumn} title="Nothing counted yet" actions={connect}>
        Once an agent calls a tool, its calls, failures, latency and tokens are charted here.
      </EmptyState>
    );
  }
  const total = (name: keyof UsageCounts) => data.tools.reduce((sum, tool) => sum + tool[name], 0);
  const figures = {
    Calls: formatCount(total('calls')),
    'Failure rate': percent(total('failures') / total('calls')),
    'Mean latency': formatDuration(total('totalMs') / total('calls')),
    'Tokens returned': formatCount(total('tokens')),
  };
  return (
    <div className="pane" role="region" aria-label="Usage" tabIndex={0}>
      <div className="usage">
        {Object.entries(figures).map(([name, figure]) => (
          <div key={name} className="card figure">
            <span className="muted">{name}</span>
            <strong>{figure}</strong>
          </div>
        ))}
        <DayChart title="Calls by day" days={data.days} measure="calls" />
        <DayChart title="Tokens by day" days={data.days} measure="tokens" />
        <div className="card by-tool">
          <ToolChart tools={data.tools} />
        </div>
        <p className="small muted">
          Counted on this machine. Tokens are estimated from the length of each result’s text.
        </p>
      </div>
    </div>
  );
}

export const usagePanel: Panel = { id: 'usage', title: 'Usage', icon: ChartColumn, View: Usage };
