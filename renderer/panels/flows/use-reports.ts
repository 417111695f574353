import { useEffect, useState } from 'react';
import { MAX_FLOW_REPORTS, type FlowReport } from '../../../shared/dashboard/flows.ts';
import { useEngine, useEngineState } from '../../engine/context.tsx';

/** The engine's reports, newest first, kept up to date. */
export function useReports(): FlowReport[] {
  const { link } = useEngine();
  const session = useEngineState((state) => state.session);
  const [reports, setReports] = useState<FlowReport[]>([]);
  useEffect(() => {
    if (!session) return undefined;
    // A lost connection starts a new session, which asks again.
    link.request('flows.reports', undefined).then(
      (all) => setReports(all.toReversed()),
      () => {},
    );
    return link.on('flowReport', (report) =>
      setReports((known) =>
        known.some(({ id }) => id === report.id)
          ? known.map((old) => (old.id === report.id ? report : old))
          : [report, ...known].slice(0, MAX_FLOW_REPORTS),
      ),
    );
  }, [link, session]);
  return reports;
}
