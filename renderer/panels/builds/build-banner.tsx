import { useEntries, useSelectedApp } from '../../engine/context.tsx';
import { useRequest } from '../../engine/use-request.ts';
import { SourceLink } from '../../components/source-link.tsx';
import { useTicks } from '../../engine/use-ticks.ts';

/** A save that Metro ignores sends no event. */
const CHECK_MS = 10_000;
const MAX_FILES = 3;

function Freshness({ app, lastBuild }: { app: string; lastBuild: string }) {
  const { data } = useRequest('inspect.freshness', { app }, `${lastBuild} ${useTicks(CHECK_MS)}`);
  if (data?.isCurrent !== false) return null;
  const { error } = data;
  const files = error ? [] : data.files.filter(({ state }) => state === 'failed' || state === 'missed');
  return (
    <div className={`banner build-banner ${error ? 'danger' : 'warning'}`} role="status">
      <strong>The app is not running what is on disk.</strong>
      {error && (
        <div>
          <SourceLink app={app} place={error} /> {error.message.split('\n', 1)[0]}
          {error.codeFrame && <pre className="code">{error.codeFrame}</pre>}
        </div>
      )}
      {files.slice(0, MAX_FILES).map(({ file, reason }) => (
        <div key={file}>
          <SourceLink app={app} place={{ file }} /> {reason}
        </div>
      ))}
      {files.length > MAX_FILES && <div>and {files.length - MAX_FILES} more</div>}
    </div>
  );
}

/** Says, above every panel, when the selected app is behind its source. */
export function BuildBanner() {
  const app = useSelectedApp();
  const lastBuild = useEntries('build').findLast((entry) => entry.app === app?.id);
  const isGone = app?.state !== 'connected' && app?.state !== 'connecting';
  return app && lastBuild && !isGone ? <Freshness key={app.id} app={app.id} lastBuild={lastBuild.id} /> : null;
}
