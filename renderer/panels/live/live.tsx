import { MonitorSmartphone } from 'lucide-react';
import { EmptyState } from '../../components/empty-state.tsx';
import { PhoneScreen } from '../../components/phone-screen.tsx';
import { VirtualList } from '../../components/virtual-list.tsx';
import { useEngine, useEngineState, useEntries, useSelectedApp } from '../../engine/context.tsx';
import { useFrame } from '../../engine/use-frame.ts';
import type { Panel } from '../panel.ts';

function Live() {
  const { store } = useEngine();
  const calls = useEntries('call');
  const frame = useFrame(useSelectedApp()?.id);
  const selectedId = useEngineState((state) => state.selectedEntry);
  const selected = calls.find(({ id }) => id === selectedId) ?? calls.at(-1);
  return (
    <div className="columns">
      <section className="pane">
        {frame ? (
          <PhoneScreen frame={frame} />
        ) : (
          <EmptyState title="No screen yet">Start your app on a device or emulator.</EmptyState>
        )}
      </section>
      <section className="pane">
        <VirtualList
          label="Calls"
          items={calls}
          rowHeight={30}
          renderRow={(call) => (
            <button
              className="row"
              aria-current={call === selected}
              onClick={() => store.setState({ selectedEntry: call.id })}
            >
              <strong className={call.status === 'failed' ? 'danger' : undefined}>{call.tool}</strong>
              <span className="grow mono muted">{JSON.stringify(call.args)}</span>
              <span className="muted">{call.status === 'running' ? 'running' : `${call.durationMs} ms`}</span>
            </button>
          )}
        />
      </section>
      <section className="pane">
        {selected ? (
          <pre className="code">{selected.result}</pre>
        ) : (
          <EmptyState title="No calls yet">Connect an agent.</EmptyState>
        )}
      </section>
    </div>
  );
}

export const livePanel: Panel = { id: 'live', title: 'Live', icon: MonitorSmartphone, View: Live };
