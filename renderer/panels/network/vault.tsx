import { Eye, KeyRound, Plus, Trash2 } from 'lucide-react';
import { useState } from 'react';
import { markerOf, type SecretSource, type SecretSummary } from '../../../shared/network/secret.ts';
import { CopyButton } from '../../components/copy-button.tsx';
import { Dialog } from '../../components/dialog.tsx';
import { EmptyState } from '../../components/empty-state.tsx';
import { formatTime } from '../../components/format.ts';
import { IconButton } from '../../components/icon-button.tsx';
import { desktop } from '../../engine/desktop.ts';
import { Field, Problem } from '../../components/form.tsx';
import { useAttempt } from '../../engine/use-attempt.ts';
import { useLive } from './use-live.ts';

const SOURCES: Record<SecretSource, string | undefined> = {
  developer: 'added by you',
  environment: 'environment',
  typed: undefined,
  captured: undefined,
  found: undefined,
};
const MAX_ROWS = 300;
const DATE = new Intl.DateTimeFormat('en-GB', { dateStyle: 'medium', timeStyle: 'short' });

function AddSecret({ onClose }: { onClose: () => void }) {
  const { problem, attempt, link } = useAttempt();
  return (
    <Dialog title="Add a secret" onClose={onClose}>
      <form
        className="stack"
        onSubmit={(event) => {
          event.preventDefault();
          const secret = Object.fromEntries(new FormData(event.currentTarget)) as {
            name: string;
            value: string;
            origin: string;
          };
          attempt(() => link.request('vault.add', secret), onClose);
        }}
      >
        <p className="muted">
          An agent can type it by name, and never reads it. It is kept in memory until Appglass stops.
        </p>
        <Field label="Name" name="name" required placeholder="staging-password" />
        <Field label="Value" name="value" required type="password" autoComplete="new-password" />
        <Field label="Origin that it may be sent to (optional)" name="origin" placeholder="https://api.example.com" />
        <Problem text={problem} />
        <div className="actions">
          <button type="submit" className="button primary">
            Add to vault
          </button>
        </div>
      </form>
    </Dialog>
  );
}

function Expiry({ secret: { expiresAt } }: { secret: SecretSummary }) {
  const [now] = useState(Date.now);
  if (!expiresAt) return <span className="muted">unknown</span>;
  return (
    <>
      {DATE.format(expiresAt)} {expiresAt < now && <span className="badge danger">expired</span>}
    </>
  );
}

export function Vault() {
  const { secrets = [], isRedacting = true } = useLive('vault') ?? {};
  const [isAdding, setAdding] = useState(false);
  const [revealed, setRevealed] = useState<{ handle: string; value?: string }>();
  const { problem, attempt, link } = useAttempt();
  const shown = secrets.toSorted((a, b) => Number(!SOURCES[a.source]) - Number(!SOURCES[b.source])).slice(0, MAX_ROWS);
  return (
    <>
      <div className="toolbar">
        <span className="grow muted">
          {isRedacting
            ? 'Agents see these handles in place of the values.'
            : 'Redaction is off (APPGLASS_REDACT=off): agents can read these values.'}
        </span>
        <button type="button" className="button primary" onClick={() => setAdding(true)}>
          <Plus size={14} aria-hidden /> Add secret
        </button>
      </div>
      <Problem text={problem} />
      <div className="pane">
        {secrets.length ? (
          <table className="table network-list">
            <thead>
              <tr>
                <th>Handle</th>
                <th>May be sent to</th>
                <th>Seen in</th>
                <th>Last seen</th>
                <th>Expires</th>
                <td />
              </tr>
            </thead>
            <tbody>
              {shown.map((secret) => {
                const { handle, origins, places, source, lastSeen } = secret;
                return (
                  <tr key={handle}>
                    <th scope="row" className="mono">
                      {handle} {SOURCES[source] && <span className="badge accent">{SOURCES[source]}</span>}
                    </th>
                    <td className={origins.length ? 'mono' : 'muted'}>{origins.join(', ') || 'nowhere'}</td>
                    <td>{places.join(', ') || (source === 'found' && 'logs or results')}</td>
                    <td>{formatTime(lastSeen)}</td>
                    <td>
                      <Expiry secret={secret} />
                    </td>
                    <td className="row-actions">
                      {desktop?.revealSecret && (
                        <IconButton
                          icon={Eye}
                          label={`Reveal ${handle}`}
                          onClick={() =>
                            attempt(async () => setRevealed({ handle, value: await desktop?.revealSecret?.(handle) }))
                          }
                        />
                      )}
                      <IconButton
                        icon={Trash2}
                        label={`Forget ${handle}`}
                        onClick={() => attempt(() => link.request('vault.forget', { handle }))}
                      />
                    </td>
                  </tr>
                );
              })}
            </tbody>
          </table>
        ) : (
          <EmptyState icon={KeyRound} title="No secrets yet">
            Tokens, cookies and passwords that pass through an app land here, and show everywhere else as{' '}
            <code>{markerOf('handle')}</code>.
          </EmptyState>
        )}
        {shown.length < secrets.length && (
          <p className="padded muted">{secrets.length - shown.length} older secrets are masked but not listed.</p>
        )}
      </div>
      {isAdding && <AddSecret onClose={() => setAdding(false)} />}
      {revealed?.value !== undefined && (
        <Dialog title={revealed.handle} onClose={() => setRevealed(undefined)}>
          <pre className="code boxed">{revealed.value}</pre>
          <div className="actions">
            <CopyButton text={revealed.value} showLabel />
          </div>
        </Dialog>
      )}
    </>
  );
}
