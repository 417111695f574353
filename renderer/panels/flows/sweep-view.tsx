import { Play } from 'lucide-react';
import type { SweepReport, Verdict } from '../../../shared/dashboard/flows.ts';
import { CopyButton } from '../../components/copy-button.tsx';
import { Section } from '../../components/section.tsx';

const BADGES: Record<Verdict, string> = {
  crashed: 'danger',
  error: 'warning',
  spinner: 'info',
  coped: 'success',
  untested: '',
};

export function SweepView({ report, onRun }: { report: SweepReport; onRun: (path: string) => void }) {
  const { title, requests, faults, trials, failure, status } = report;
  return (
    <>
      {failure && (
        <Section title="The sweep stopped">
          <pre className="code boxed">{failure}</pre>
        </Section>
      )}
      <Section isName title={`${title} · ${trials.length} of ${requests.length * faults.length} trials`}>
        {!requests.length && status === 'running' && (
          <p className="muted">Running the flow once, to learn its requests…</p>
        )}
        <table className="table">
          <thead>
            <tr>
              <th>Request</th>
              {faults.map((fault) => (
                <th key={fault}>{fault}</th>
              ))}
            </tr>
          </thead>
          <tbody>
            {requests.map((request) => (
              <tr key={request}>
                <th scope="row" className="mono">
                  {request}
                </th>
                {faults.map((fault) => {
                  const trial = trials.find((each) => each.request === request && each.fault === fault);
                  return (
                    <td key={fault}>
                      {trial ? (
                        <span className={`badge ${BADGES[trial.verdict]}`} title={trial.detail}>
                          {trial.verdict}
                        </span>
                      ) : (
                        <span className="muted">–</span>
                      )}
                    </td>
                  );
                })}
              </tr>
            ))}
          </tbody>
        </table>
      </Section>
      {trials
        .filter(({ verdict }) => verdict !== 'coped')
        .map(({ request, fault, verdict, detail, reproduction }) => (
          <Section
            key={`${request} ${fault}`}
            isName
            title={`${request} · ${fault}`}
            actions={
              reproduction && (
                <>
                  <CopyButton text={reproduction.yaml} label="Copy the flow" />
                  <button type="button" className="button" onClick={() => onRun(reproduction.file)}>
                    <Play size={14} aria-hidden /> Reproduce
                  </button>
                </>
              )
            }
          >
            <p className="flow-finding">
              <span className={`badge ${BADGES[verdict]}`}>{verdict}</span> <span className="mono">{detail}</span>
            </p>
            {reproduction && (
              <details>
                <summary className="muted small">{reproduction.file}</summary>
                <pre className="code boxed">{reproduction.yaml}</pre>
              </details>
            )}
          </Section>
        ))}
    </>
  );
}
