import { Accessibility, Circle, Play, Workflow } from 'lucide-react';
import { useState } from 'react';
import type { FlowReport } from '../../../shared/dashboard/flows.ts';
import { DEVELOPER_ID } from '../../../shared/dashboard/protocol.ts';
import { EmptyState } from '../../components/empty-state.tsx';
import { formatTime, plural } from '../../components/format.ts';
import { Split } from '../../components/split.tsx';
import { useSelectedApp } from '../../engine/context.tsx';
import { useAttempt } from '../../engine/use-attempt.ts';
import { AccessibilityView } from './accessibility-view.tsx';
import { ProfileView } from './profile-view.tsx';
import { RecordDialog } from './record-dialog.tsx';
import { RunDialog } from './run-dialog.tsx';
import { RunView } from './run-view.tsx';
import { Status } from './status.tsx';
import { SweepView } from './sweep-view.tsx';
import { useReports } from './use-reports.ts';
import './flows.css';

function captionOf(report: FlowReport): string {
  if (report.kind === 'run') return `Run · ${plural(report.steps.length, 'step')}`;
  if (report.kind === 'sweep' && report.failure) return 'Fault sweep · stopped';
  if (report.kind === 'sweep')
    return `Fault sweep · ${plural(report.trials.filter(({ reproduction }) => reproduction).length, 'finding')}`;
  if (report.kind === 'profile')
    return `Render profile · ${plural(
      report.components.reduce((sum, { renders }) => sum + renders, 0),
      'render',
    )}`;
  return `Accessibility · ${plural(report.findings.length, 'finding')}`;
}

export function Flows() {
  const reports = useReports();
  const device = useSelectedApp()?.id;
  const { attempt, callTool, isRunning, outcome } = useAttempt();
  const [startedAt, setStartedAt] = useState(0);
  const [chosenId, choose] = useState<string>();
  const [dialog, setDialog] = useState<'record' | 'run'>();
  const [source, setSource] = useState('');
  const report = reports.find(({ id }) => id === chosenId) ?? reports[0];
  const close = () => setDialog(undefined);
  const start = (tool: string, args: object = {}) => {
    close();
    choose(undefined);
    setStartedAt(Date.now());
    attempt(() => callTool(tool, { ...args, device }));
  };
  const edit = (text: string) => {
    setSource(text);
    setDialog('run');
  };
  // A failure that has a report is shown there.
  const isReported = reports.some(
    (each) => each.callerId === DEVELOPER_ID && each.time >= startedAt && 'failure' in each && each.failure,
  );
  const problem = !isRunning && outcome?.error && !isReported && outcome.text;

  return (
    <>
      <div className="toolbar">
        <button type="button" className="button" disabled={!device} onClick={() => setDialog('record')}>
          <Circle size={14} aria-hidden /> Record…
        </button>
        <button type="button" className="button" disabled={!device} onClick={() => setDialog('run')}>
          <Play size={14} aria-hidden /> Run, sweep or profile…
        </button>
        <button type="button" className="button" disabled={!device} onClick={() => start('check_accessibility')}>
          <Accessibility size={14} aria-hidden /> Check accessibility
        </button>
      </div>
      {problem && (
        <pre className="problem flow-problem" role="alert">
          {problem}
        </pre>
      )}
      {report ? (
        <Split id="flows" sizes={[28, 72]} minPx={210}>
          <div className="pane" role="region" aria-label="Reports">
            {reports.map((each) => (
              <button
                key={each.id}
                type="button"
                className="row flow-report"
                aria-current={each === report}
                onClick={() => choose(each.id)}
              >
                <Status status={each.status} />
                <span className="grow">
                  <strong>{each.title}</strong>
                  <span className="muted small">{captionOf(each)}</span>
                </span>
                <span className="muted small number">{formatTime(each.time)}</span>
              </button>
            ))}
          </div>
          <div key={report.id} className="pane" role="region" aria-label="Report" tabIndex={0}>
            {report.kind === 'run' && <RunView report={report} onRun={edit} />}
            {report.kind === 'sweep' && <SweepView report={report} onRun={(path) => start('run_flow', { path })} />}
            {report.kind === 'profile' && <ProfileView report={report} />}
            {report.kind === 'accessibility' && <AccessibilityView report={report} />}
          </div>
        </Split>
      ) : (
        <EmptyState icon={Workflow} title="No flow has run yet">
          Record what you or the agent did as a test, run it again, then sweep it for faults. What the agent runs shows
          here too.
        </EmptyState>
      )}
      {dialog === 'record' && <RecordDialog device={device} onClose={close} onRun={edit} />}
      {dialog === 'run' && <RunDialog source={source} onChange={setSource} onStart={start} onClose={close} />}
    </>
  );
}
