import { useState } from 'react';
import { summarizeCall } from '../../../shared/phrases.ts';
import { CopyButton } from '../../components/copy-button.tsx';
import { Dialog } from '../../components/dialog.tsx';
import { Field } from '../../components/form.tsx';
import { useEntries } from '../../engine/context.tsx';
import { useAttempt } from '../../engine/use-attempt.ts';
import { useRequest } from '../../engine/use-request.ts';

const MAX_OFFERED = 200;

interface Props {
  device?: string;
  onClose: () => void;
  onRun: (yaml: string) => void;
}

export function RecordDialog({ device, onClose, onRun }: Props) {
  const actions = useEntries('call')
    .filter(({ app, effect, status }) => app === device && effect === 'act' && status === 'ok')
    .slice(-MAX_OFFERED);
  const [choice, setChoice] = useState({ from: '', to: '', by: 'anyone', mocks: false, isPlain: false });
  const [path, setPath] = useState('');
  const choose = (change: Partial<typeof choice>) => setChoice({ ...choice, ...change });
  const { from, to, by, mocks, isPlain } = choice;
  const args = {
    device,
    from: from || undefined,
    to: to || undefined,
    by,
    mocks,
    format: isPlain ? 'maestro' : 'appglass',
  };
  const { data: yaml, error } = useRequest('flows.preview', args, actions.at(-1)?.id);
  const { attempt, callTool, outcome } = useAttempt();

  const callPicker = (end: 'from' | 'to', title: string, anyCall: string) => (
    <label className="label grow">
      <span>{title}</span>
      <select className="field" value={choice[end]} onChange={({ target }) => choose({ [end]: target.value })}>
        <option value="">{anyCall}</option>
        {actions.map((call) => (
          <option key={call.id} value={call.id}>
            {call.id} {summarizeCall(call)}
          </option>
        ))}
      </select>
    </label>
  );
  const toggle = (name: 'mocks' | 'isPlain', title: string) => (
    <label className="inline">
      <input type="checkbox" checked={choice[name]} onChange={({ target }) => choose({ [name]: target.checked })} />{' '}
      {title}
    </label>
  );

  return (
    <Dialog title="Record a flow" className="flow-dialog" onClose={onClose}>
      <div className="inline">
        {callPicker('from', 'From', "The app's last start")}
        {callPicker('to', 'To', 'Now')}
        <label className="label">
          <span>Steps by</span>
          <select className="field" value={by} onChange={({ target }) => choose({ by: target.value })}>
            <option value="anyone">Anyone</option>
            <option value="agent">The agent</option>
            <option value="developer">You</option>
          </select>
        </label>
      </div>
      <div className="inline">
        {toggle('mocks', 'Include the responses as mocks')}
        {toggle('isPlain', 'Plain Maestro')}
      </div>
      <pre className={error ? 'problem' : 'code boxed flow-yaml'} role="region" aria-label="The flow" tabIndex={0}>
        {error ?? yaml}
      </pre>
      <Field
        label="Save as"
        className="mono"
        placeholder="/path/to/project/flows/checkout.yaml"
        value={path}
        onChange={({ target }) => setPath(target.value)}
      />
      {outcome && (
        <pre className={outcome.error ? 'problem' : 'code success'} role="status">
          {outcome.text}
        </pre>
      )}
      <div className="actions">
        {yaml && <CopyButton text={yaml} showLabel />}
        <button type="button" className="button" disabled={!yaml} onClick={() => onRun(yaml ?? '')}>
          Try it
        </button>
        <button
          type="button"
          className="button primary"
          disabled={!yaml || !path.trim()}
          onClick={() => attempt(() => callTool('save_flow', { ...args, path: path.trim() }))}
        >
          Save
        </button>
      </div>
    </Dialog>
  );
}
