import { useState, type SyntheticEvent } from 'react';
import { Dialog } from '../../components/dialog.tsx';
import { Field, Problem } from '../../components/form.tsx';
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
        <Field
          label="Command"
          className="mono"
          placeholder="Leave empty for a shell"
          value={line}
          onChange={({ target }) => setLine(target.value)}
        />
        <Field
          label="Folder"
          className="mono"
          placeholder="~"
          value={cwd}
          onChange={({ target }) => setCwd(target.value)}
        />
        <Problem text={problem} />
        <div className="actions">
          <button className="button primary" disabled={isStarting}>
            Start
          </button>
        </div>
      </form>
    </Dialog>
  );
}
