import { useState } from 'react';
import type { SourcePlace } from '../../shared/dashboard/components.ts';
import { useEngine } from '../engine/context.tsx';

/** A place in the app's source, which opens in the developer's editor. */
export function SourceLink({ app, place: { file, line, column, isStale } }: { app: string; place: SourcePlace }) {
  const { link } = useEngine();
  const [problem, setProblem] = useState<string>();
  if (!file) return <span className="muted">{isStale ? 'Changed since this was rendered' : 'Not known'}</span>;
  const open = () =>
    void link.request('editor.open', { app, file, line, column }).then(
      () => setProblem(undefined),
      ({ message }: Error) => setProblem(message),
    );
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
