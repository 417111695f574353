import { FlaskConical, Pencil, Plus, Trash2 } from 'lucide-react';
import { useState } from 'react';
import { describeEffect, describeTarget, isActive, isSpent, type MockRule } from '../../../shared/network/mock.ts';
import { EmptyState } from '../../components/empty-state.tsx';
import { IconButton } from '../../components/icon-button.tsx';
import { Segmented } from '../../components/segmented.tsx';
import { useSelectedApp } from '../../engine/context.tsx';
import { MockEditor } from './mock-editor.tsx';
import { Problem } from '../../components/form.tsx';
import { useAttempt } from '../../engine/use-attempt.ts';
import { useLive } from './use-live.ts';

const CONDITIONS = [
  { value: 'normal', label: 'Normal' },
  { value: 'slow', label: 'Slow' },
  { value: 'offline', label: 'Offline' },
];
const LATENCIES_MS = [300, 1000, 2000, 5000, 10_000];

export function Mocks() {
  const app = useSelectedApp();
  const device = useLive('mocks')?.find(({ apps }) => app && apps.includes(app.id));
  const [draft, setDraft] = useState<Partial<MockRule>>();
  const [outcome, setOutcome] = useState<string>();
  const { problem, attempt, callTool } = useAttempt();
  if (!app)
    return (
      <EmptyState icon={FlaskConical} title="No app is attached">
        Mocks belong to a device. Start an app, and they can be made here.
      </EmptyState>
    );
  const { rules = [], condition } = device ?? {};
  const run = (tool: string, args: Record<string, unknown>) =>
    attempt(async () => setOutcome((await callTool(tool, { ...args, device: app.id })).split('\n')[0]));
  return (
    <>
      <div className="toolbar">
        <span className="muted">Network of {app.deviceName}</span>
        <Segmented
          label="Network condition"
          options={CONDITIONS}
          value={condition?.mode ?? 'normal'}
          onChange={(mode) => run('network_condition', { mode })}
        />
        {condition?.mode === 'slow' && (
          <select
            className="field"
            aria-label="Added latency"
            value={condition.latencyMs}
            onChange={({ target }) => run('network_condition', { mode: 'slow', latencyMs: Number(target.value) })}
          >
            {[...new Set([...LATENCIES_MS, condition.latencyMs])].map((ms) => (
              <option key={ms} value={ms}>
                +{ms} ms
              </option>
            ))}
          </select>
        )}
        <span className="grow" />
        <button
          type="button"
          className="button"
          title="Read .appglass/mocks.json in the project"
          onClick={() => run('network_mock', { action: 'load' })}
        >
          Load from project
        </button>
        <button
          type="button"
          className="button"
          title="Write .appglass/mocks.json in the project"
          disabled={!rules.length}
          onClick={() => run('network_mock', { action: 'save' })}
        >
          Save to project
        </button>
        <button type="button" className="button primary" onClick={() => setDraft({})}>
          <Plus size={14} aria-hidden /> New mock
        </button>
      </div>
      <Problem text={problem} />
      <div className="pane">
        {rules.length ? (
          <table className="table network-list">
            <thead>
              <tr>
                <th>On</th>
                <th>Id</th>
                <th>Request</th>
                <th>Effect</th>
                <th className="number">Hits</th>
                <th>Made by</th>
                <td />
              </tr>
            </thead>
            <tbody>
              {rules.map((rule) => {
                const { id, spec, enabled, hits, author } = rule;
                return (
                  <tr key={id} className={isActive(rule) ? undefined : 'muted'}>
                    <td>
                      <input
                        type="checkbox"
                        aria-label={`Mock ${id} is on`}
                        checked={enabled}
                        onChange={() => run('edit_mocks', { action: enabled ? 'off' : 'on', ids: [id] })}
                      />
                    </td>
                    <th scope="row" className="mono">
                      {id}
                    </th>
                    <td className="mono">{describeTarget(spec)}</td>
                    <td>
                      {describeEffect(spec)} {isSpent(rule) && <span className="badge">used up</span>}
                    </td>
                    <td className="number">
                      {hits}
                      {spec.times && ` of ${spec.times}`}
                    </td>
                    <td>{author}</td>
                    <td className="row-actions">
                      <IconButton icon={Pencil} label={`Edit ${id}`} onClick={() => setDraft(rule)} />
                      <IconButton
                        icon={Trash2}
                        label={`Remove ${id}`}
                        onClick={() => run('network_mock', { action: 'remove', id })}
                      />
                    </td>
                  </tr>
                );
              })}
            </tbody>
          </table>
        ) : (
          <EmptyState icon={FlaskConical} title="No mocks">
            Make one here, or choose “Mock this” on a request. The first rule that matches wins.
          </EmptyState>
        )}
      </div>
      <p className="padded muted small" role="status">
        {!problem && outcome}
      </p>
      {draft && <MockEditor app={app.id} id={draft.id} spec={draft.spec ?? {}} onClose={() => setDraft(undefined)} />}
    </>
  );
}
