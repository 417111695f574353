import { RefreshCw } from 'lucide-react';
import type { HealthCheck } from '../../../shared/health.ts';
import { EmptyState } from '../../components/empty-state.tsx';
import { useRequest } from '../../engine/use-request.ts';

const TONES: Record<HealthCheck['status'], string> = {
  ok: 'success',
  warning: 'warning',
  missing: 'warning',
  failed: 'danger',
  skipped: '',
};

/** Commands in a fix stand between backticks. */
const withCode = (text: string) =>
  text.split('`').map((part, index) => (index % 2 ? <code key={index}>{part}</code> : part));

function CheckRow({ check: { name, status, detail, disables, fix } }: { check: HealthCheck }) {
  return (
    <tr>
      <th scope="row">{name}</th>
      <td>
        <span className={`badge ${TONES[status]}`}>{status}</span>
      </td>
      <td style={{ whiteSpace: 'pre-line', width: '100%' }}>
        <div className={status === 'ok' ? 'mono' : undefined}>{detail}</div>
        {disables && <div className="muted">Disables {disables}.</div>}
        {fix && <div>{withCode(fix)}</div>}
      </td>
    </tr>
  );
}

export function Doctor() {
  const { data: checks, error, reload } = useRequest('doctor.run', undefined);
  if (!checks)
    return <EmptyState title={error ? 'The check could not run' : 'Checking this machine…'}>{error}</EmptyState>;
  return (
    <>
      <div className="toolbar">
        <span className="grow muted">
          A missing program disables only what needs it. To try one device: <code>appglass doctor --device ID</code>
        </span>
        <button className="button" onClick={reload}>
          <RefreshCw size={14} aria-hidden /> Check again
        </button>
      </div>
      <div className="pane" role="region" aria-label="Checks" tabIndex={0}>
        <table className="table">
          <thead>
            <tr>
              <th>Check</th>
              <th>Status</th>
              <th>Details</th>
            </tr>
          </thead>
          <tbody>
            {checks.map((check) => (
              <CheckRow key={check.name} check={check} />
            ))}
          </tbody>
        </table>
      </div>
    </>
  );
}
