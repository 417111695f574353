import { LoaderCircle, Plug, Smartphone, Sparkles } from 'lucide-react';
import { useEngine, useEngineState } from '../../engine/context.tsx';
import { useAttempt } from '../../engine/use-attempt.ts';
import { AgentConfig } from '../../shell/agent-config.tsx';

function DemoButton() {
  const { link } = useEngine();
  const { attempt } = useAttempt({ showsAbovePanel: true });
  const { status, detail } = useEngineState(({ demo }) => demo);
  if (status === 'starting' || status === 'running')
    return (
      <>
        <p role="status" className="demo-step">
          <LoaderCircle size={14} className="spin accent" aria-hidden /> <span>{detail ?? 'Attaching'}</span>
        </p>
        <div>
          <button type="button" className="button" onClick={() => attempt(() => link.request('demo.stop', undefined))}>
            Stop the demo
          </button>
        </div>
      </>
    );
  return (
    <>
      {status === 'failed' && (
        <pre className="problem mono" role="alert">
          {detail}
        </pre>
      )}
      <div>
        <button
          type="button"
          className="button primary"
          onClick={() => attempt(() => link.request('demo.start', undefined))}
        >
          Run the demo
        </button>
      </div>
    </>
  );
}

/** The first screen, before any app or agent. */
export function Welcome() {
  const { store } = useEngine();
  return (
    <div className="pane">
      <div className="welcome">
        <header>
          <i className="logo" />
          <h2>Watch your agent work</h2>
          <p className="muted">
            Every tap, log and request appears here as it happens. Pause at any time and take over.
          </p>
        </header>
        <div className="card stack">
          <h3>
            <Sparkles size={16} aria-hidden /> See it in action
          </h3>
          <p className="muted">A scripted agent shops in a sample app on a virtual phone. No emulator needed.</p>
          <DemoButton />
        </div>
        <div className="card stack tall">
          <h3>
            <Plug size={16} aria-hidden /> Connect your agent
          </h3>
          <AgentConfig />
        </div>
        <div className="card stack">
          <h3>
            <Smartphone size={16} aria-hidden /> Start your app
          </h3>
          <p className="muted">Run a development build as usual and it attaches by itself, with nothing added to it.</p>
          <div>
            <button type="button" className="button" onClick={() => store.setState({ dialog: 'phone' })}>
              Use a virtual phone
            </button>
          </div>
        </div>
      </div>
    </div>
  );
}
