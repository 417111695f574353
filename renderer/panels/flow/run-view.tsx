import { RotateCw } from 'lucide-react';
import type { RunReport } from '../../../shared/dashboard/flow.ts';
import { CopyButton } from '../../components/copy-button.tsx';
import { formatDuration, plural } from '../../components/format.ts';
import { Section } from '../../components/section.tsx';
import { Status } from './status.tsx';

const MAX_SHOWN_STEPS = 500;

export function RunView({ report, onRun }: { report: RunReport; onRun: (path: string) => void }) {
  const { title, file, steps, durationMs, failure } = report;
  const again = file && (
    <button type="button" className="button" onClick={() => onRun(file)}>
      <RotateCw size={14} aria-hidden /> Again…
    </button>
  );
  return (
    <>
      {failure && (
        <Section title="What went wrong" actions={<CopyButton text={failure} />}>
          <pre className="code boxed">{failure}</pre>
        </Section>
      )}
      <Section title={durationMs === undefined ? title : `${title} · ${formatDuration(durationMs)}`} actions={again}>
        {steps.length > MAX_SHOWN_STEPS && (
          <p className="muted">{plural(steps.length - MAX_SHOWN_STEPS, 'earlier step')} not shown</p>
        )}
        <ol className="flow-steps">
          {steps.slice(-MAX_SHOWN_STEPS).map((step, index) => (
            <li key={index} style={{ paddingLeft: step.depth * 20 }}>
              <Status status={step.status} />
              <span className="grow">
                <span className="mono">{step.summary}</span>
                {step.note && <span className="muted small"> {step.note}</span>}
              </span>
              <span className="muted small">{step.place}</span>
              <span className="muted small number">
                {step.durationMs !== undefined && formatDuration(step.durationMs)}
              </span>
            </li>
          ))}
        </ol>
      </Section>
    </>
  );
}
