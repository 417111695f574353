import { CopyButton } from '../components/copy-button.tsx';
import { useEngineState } from '../engine/context.tsx';

export function AgentConfig() {
  const config = useEngineState(({ hello }) => hello?.agentConfig ?? '');
  return (
    <>
      <p className="muted">
        Add this to your agent’s MCP settings, or let <code>appglass setup</code> do it.
      </p>
      <pre className="code boxed">{config}</pre>
      <div>
        <CopyButton text={config} label="Copy configuration" showLabel />
      </div>
    </>
  );
}
