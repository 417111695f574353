import type { SourcePlace } from '../../shared/dashboard/components.ts';
import { useAttempt } from '../engine/use-attempt.ts';

/** A place in the app's source, which opens in the developer's editor. */
export function SourceLink({ app, place: { file, line, column, isStale } }: { app: string; place: SourcePlace }) {
  const { attempt, problem, link } = useAttempt();
  if (!file) return <span className="muted">{isStale ? 'Changed since this was rendered' : 'Not known'}</span>;
  const open = () => attempt(() => link.request('editor.open', { app, file, line, column }));
  return (
    <>
      <button type="button" className="link mono" title="Open in the editor" onClick={open}>
        {line ? `${file}:${line}` : file}
      </button>
      {isStale && <span className="muted"> edited since; reload for the line</span>}
      {problem && (
        <div className="danger" role="alert">
          {problem}
        </div>
      )}
    </>
  );
}
