import { ScrollText } from 'lucide-react';
import { EmptyState } from '../../components/empty-state.tsx';
import { VirtualList } from '../../components/virtual-list.tsx';
import { useEntries } from '../../engine/context.tsx';
import type { Panel } from '../panel.ts';

function Logs() {
  const logs = useEntries('log');
  if (!logs.length) return <EmptyState title="No logs yet">What an attached app logs appears here.</EmptyState>;
  return (
    <VirtualList
      label="Logs"
      items={logs}
      rowHeight={26}
      renderRow={({ level, message, count }) => (
        <div className="row mono">
          <span className={level === 'error' ? 'danger' : 'muted'}>{level}</span>
          <span className="grow">{message}</span>
          {count > 1 && <span className="badge">{count}</span>}
        </div>
      )}
    />
  );
}

export const logsPanel: Panel = { id: 'logs', title: 'Logs', icon: ScrollText, View: Logs };
