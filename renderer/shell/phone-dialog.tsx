import { LoaderCircle } from 'lucide-react';
import { Dialog } from '../components/dialog.tsx';
import { Field, Problem } from '../components/form.tsx';
import { useKept } from '../engine/memory.ts';
import { useAttempt } from '../engine/use-attempt.ts';

const WAIT_MS = 600_000;

export function PhoneDialog({ onClose }: { onClose: () => void }) {
  const [cwd, setCwd] = useKept('project-folder', '', localStorage);
  const { attempt, callTool, isRunning, outcome } = useAttempt();
  return (
    <Dialog title="Start a virtual phone" onClose={onClose}>
      <p className="muted">
        Runs a React Native or Expo project without an emulator. The first bundle can take a minute, and its progress
        shows under Terminals.
      </p>
      <form
        className="stack"
        onSubmit={(event) => {
          event.preventDefault();
          attempt(() => callTool('start_virtual_phone', { cwd: cwd.trim(), waitMs: WAIT_MS }), onClose);
        }}
      >
        <Field
          label="Project folder"
          className="mono"
          required

          placeholder="/path/to/your/app"
          value={cwd}
          onChange={({ target }) => setCwd(target.value)}
        />
        <Problem text={outcome?.error && !isRunning && outcome.text} />
        <div className="actions">
          <button className="button primary" disabled={isRunning}>
            {isRunning && <LoaderCircle size={14} className="spin" aria-hidden />} Start
          </button>
        </div>
      </form>
    </Dialog>
  );
}
