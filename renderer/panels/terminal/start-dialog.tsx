import { useState, type SyntheticEvent } from 'react';
import { Dialog } from '../../components/dialog.tsx';
import { useEngine } from '../../engine/context.tsx';

interface Props {
  cwd?: string;
  onStarted: (id: string) => void;
  onClose: () => void;
}

export function StartDialog({ cwd: lastCwd = '', onStarted, onClose }: Props) {
  const { link } = useEngine();
  const [line, setLine] = useState('');
  const [cwd, setCwd] = useState(lastCwd);
  const [isStarting, setIsStarting] = useState(false);
  const [problem, setProblem] = useState<string>();

  async function start(event: SyntheticEvent) {
    event.preventDefault();
    setIsStarting(true);
    try {
      onStarted(await link.request('terminals.start', { line, cwd: cwd.trim() }));
      onClose();
    } catch (error) {
      setProblem((error as Error).message);
      setIsStarting(false);
    }
  }

  return (
    <Dialog title="New terminal" onClose={onClose}>
      <form className="stack" onSubmit={(event) => void start(event)}>
        <label className="label">
          <span>Command</span>
          <input
            className="field mono"
            placeholder="Leave empty for a shell"
            spellCheck={false}
            value={line}
            onChange={({ target }) => setLine(target.value)}
          />
        </label>
        <label className="label">
          <span>Folder</span>
          <input
            className="field mono"
            placeholder="~"
            spellCheck={false}
            value={cwd}
            onChange={({ target }) => setCwd(target.value)}
          />
        </label>
        {problem && (
          <p className="problem" role="alert">
            {problem}
          </p>
        )}
        <div className="actions">
          <button className="button primary" disabled={isStarting}>
            Start
          </button>
        </div>
      </form>
    </Dialog>
  );
}
