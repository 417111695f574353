import { CircleAlert, CirclePause, Eye, FileClock, LoaderCircle, MessageSquare, X } from 'lucide-react';
import { formatDuration, plural } from '../components/format.ts';
import { IconButton } from '../components/icon-button.tsx';
import { useEngine, useEngineState, useEntries } from '../engine/context.tsx';
import { closeTrace } from '../engine/traces.ts';
import { useAttempt } from '../engine/use-attempt.ts';

function Paused({ holdMs }: { holdMs: number }) {
  const held = useEntries('call').filter((call) => call.held).length;
  return (
    <div className="banner warning">
      <CirclePause size={15} aria-hidden />
      <span>
        <strong>Paused{held > 0 && `, with ${plural(held, 'call')} waiting`}.</strong> Agents can read, but each action
        waits for you, for up to {formatDuration(holdMs)}.
      </span>
    </div>
  );
}

/** What the developer must know on every panel. */
export function Banners() {
  const engine = useEngine();
  const { attempt } = useAttempt({ showsAbovePanel: true });
  const { paused, readOnly, holdMs, waitingNotes } = useEngineState(({ control }) => control);
  const trace = useEngineState((state) => state.trace);
  const problem = useEngineState((state) => state.problem);
  const isOffline = useEngineState((state) => state.isOffline);
  const hasConnected = useEngineState(({ hello }) => hello !== undefined);
  const note = waitingNotes.at(-1);
  return (
    <div role="status" className="banners">
      {problem && (
        <div className="banner danger">
          <CircleAlert size={15} aria-hidden />
          <span className="grow">{problem}</span>
          <IconButton icon={X} label="Dismiss" onClick={() => engine.store.setState({ problem: undefined })} />
        </div>
      )}
      {trace && (
        <div className="banner">
          <FileClock size={15} className="info" aria-hidden />
          <span className="grow">
            <strong>{trace.title}</strong> · {trace.name} · recorded {new Date(trace.createdAt).toLocaleString()}
          </span>
          <button type="button" className="button" onClick={() => closeTrace(engine)}>
            Close trace
          </button>
        </div>
      )}
      {isOffline && !trace && (
        <div className="banner danger">
          <LoaderCircle size={15} className="spin" aria-hidden />
          <span>
            <strong>
              {hasConnected ? 'The engine went away. Reconnecting…' : 'The engine does not answer at this address.'}
            </strong>{' '}
            If this lasts, run <code>appglass</code> and open the address that it prints.
          </span>
        </div>
      )}
      {!isOffline && readOnly && (
        <div className="banner">
          <Eye size={15} className="info" aria-hidden />
          <span>
            <strong>Agents can only read.</strong> Anything else that they try is refused. Your own actions still run.
          </span>
        </div>
      )}
      {!isOffline && paused && !readOnly && <Paused holdMs={holdMs} />}
      {!isOffline && note && (
        <div className="banner">
          <MessageSquare size={15} className="info" aria-hidden />
          <span className="grow one-line">
            <strong>{plural(waitingNotes.length, 'note')} for the agent’s next result:</strong> {note.text}
          </span>
          <button
            type="button"
            className="button"
            onClick={() => attempt(() => engine.link.request('notes.withdraw', { id: note.id }))}
          >
            Withdraw
          </button>
        </div>
      )}
    </div>
  );
}
