import { Plus, SquareTerminal } from 'lucide-react';
import { lazy, Suspense, useState } from 'react';
import type { TerminalSummary } from '../../../shared/dashboard/terminals.ts';
import { EmptyState } from '../../components/empty-state.tsx';
import { Split } from '../../components/split.tsx';
import { StartDialog } from './start-dialog.tsx';
import './terminal.css';
import { useTerminals } from './use-terminals.ts';

const TerminalView = lazy(() => import('./terminal-view.tsx'));

export function RunningCount() {
  const count = useTerminals()?.filter(({ exit }) => !exit).length;
  return count ? (
    <span className="badge" aria-hidden>
      {count}
    </span>
  ) : null;
}

function State({ exit }: TerminalSummary) {
  if (!exit) return <span className="badge success">running</span>;
  return (
    <span className={exit.code && !exit.signal ? 'badge danger' : 'badge'}>{exit.signal ?? `exit ${exit.code}`}</span>
  );
}

export function Terminals() {
  const terminals = useTerminals();
  const [chosenId, setChosenId] = useState<string>();
  const [isStarting, setIsStarting] = useState(false);
  if (!terminals) return null;
  const shown = terminals.find(({ id }) => id === chosenId) ?? terminals.at(-1);
  const startButton = (
    <button className="button primary" onClick={() => setIsStarting(true)}>
      <Plus size={14} aria-hidden /> New terminal
    </button>
  );
  return (
    <>
      {shown ? (
        <Split id="terminals" sizes={[19, 81]} minPx={160}>
          <div className="pane">
            <div className="toolbar">{startButton}</div>
            {terminals.map((terminal) => (
              <button
                key={terminal.id}
                className="row terminal-row"
                aria-current={terminal === shown}
                onClick={() => setChosenId(terminal.id)}
              >
                <span className="muted">{terminal.id}</span>
                <span className="grow">{terminal.name}</span>
                <State {...terminal} />
              </button>
            ))}
          </div>
          <Suspense>
            <TerminalView
              key={shown.id}
              terminal={shown}
              takesFocus={shown.id === chosenId}
              onFocus={() => setChosenId(shown.id)}
            />
          </Suspense>
        </Split>
      ) : (
        <EmptyState title="No terminals yet" icon={SquareTerminal} actions={startButton}>
          Programs that an agent starts with rc_start appear here, and you can type in them. An agent can read those
          that you start.
        </EmptyState>
      )}
      {isStarting && <StartDialog cwd={shown?.cwd} onStarted={setChosenId} onClose={() => setIsStarting(false)} />}
    </>
  );
}
