import { History, RotateCw } from 'lucide-react';
import type { RunReport } from '../../../shared/dashboard/flows.ts';
import { CopyButton } from '../../components/copy-button.tsx';
import { formatDuration, plural } from '../../components/format.ts';
import { ResultText } from '../../components/result-text.tsx';
import { Section } from '../../components/section.tsx';
import { useEngine } from '../../engine/context.tsx';
import { Status } from './status.tsx';

const MAX_SHOWN_STEPS = 500;

export function RunView({ report, onRun }: { report: RunReport; onRun: (path: string) => void }) {
  const { id, title, file, steps, durationMs, failure } = report;
  const { store } = useEngine();
  const actions = (
    <>
      <button type="button" className="button" onClick={() => store.setState({ panel: 'live', selectedEntry: id })}>
        <History size={14} aria-hidden /> Show its calls
      </button>
      {file && (
        <button type="button" className="button" onClick={() => onRun(file)}>
          <RotateCw size={14} aria-hidden /> Again…
        </button>
      )}
    </>
  );
  return (
    <>
      <Section
        isName
        title={durationMs === undefined ? title : `${title} · ${formatDuration(durationMs)}`}
        actions={actions}
      >
        {steps.length > MAX_SHOWN_STEPS && (
          <p className="muted">{plural(steps.length - MAX_SHOWN_STEPS, 'earlier step')} not shown</p>
        )}
        <ol className="flow-steps">
          {steps.slice(-MAX_SHOWN_STEPS).map((step, index) => (
            <li key={index} style={{ paddingLeft: step.depth * 20 }}>
              <Status status={step.status} />
              <span className="grow">
                <span className="mono">{step.summary}</span>
                {step.note && <div className="muted small">{step.note}</div>}
              </span>
              <span className="muted small">{step.place}</span>
              <span className="muted small number">
                {step.durationMs !== undefined && formatDuration(step.durationMs)}
              </span>
            </li>
          ))}
        </ol>
      </Section>
      {failure && (
        <Section title="What went wrong" actions={<CopyButton text={failure} />}>
          <ResultText text={failure} />
        </Section>
      )}
    </>
  );
}
