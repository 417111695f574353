import { useState } from 'react';
import { Dialog } from '../../components/dialog.tsx';
import { Segmented } from '../../components/segmented.tsx';

const TOOLS = [
  { value: 'run_flow', label: 'Run' },
  { value: 'sweep_faults', label: 'Sweep for faults' },
  { value: 'profile_renders', label: 'Profile renders' },
];

interface Props {
  /** A path, or the YAML itself. */
  source: string;
  onChange: (source: string) => void;
  onStart: (tool: string, args: object) => void;
  onClose: () => void;
}

export function RunDialog({ source, onChange, onStart, onClose }: Props) {
  const [tool, setTool] = useState('run_flow');
  const [writes, setWrites] = useState('recorded');
  const flow = /^(?!- )[^\n]*\.ya?ml$/i.test(source.trim()) ? { path: source.trim() } : { yaml: source };
  const isSweep = tool === 'sweep_faults';
  return (
    <Dialog title="Run a flow" className="flow-dialog" onClose={onClose}>
      <label className="label">
        <span>The full path of a flow, or its steps</span>
        <textarea
          className="field mono"
          rows={10}
          spellCheck={false}
          placeholder={'- tapOn: Sign in\n- assertVisible: Welcome'}
          value={source}
          onChange={({ target }) => onChange(target.value)}
        />
      </label>
      <Segmented label="What to do" options={TOOLS} value={tool} onChange={setTool} />
      {isSweep && (
        <label className="label">
          <span>A sweep restarts the app and runs the flow five times for each request. Its writes are</span>
          <select className="field" value={writes} onChange={({ target }) => setWrites(target.value)}>
            <option value="recorded">sent once, then answered from the recording</option>
            <option value="repeat">sent to the server again in every run</option>
          </select>
        </label>
      )}
      <div className="actions">
        <button
          type="button"
          className="button primary"
          disabled={!source.trim()}
          onClick={() => onStart(tool, isSweep ? { ...flow, writes } : flow)}
        >
          Start
        </button>
      </div>
    </Dialog>
  );
}
