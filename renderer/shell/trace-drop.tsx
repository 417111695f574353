import { FileClock } from 'lucide-react';
import { useEffect, useState } from 'react';
import { EmptyState } from '../components/empty-state.tsx';
import { useEngine } from '../engine/context.tsx';
import { openTraceFile } from '../engine/traces.ts';
import { useAttempt } from '../engine/use-attempt.ts';

/** Opens a file that is dropped anywhere on the page. */
export function TraceDrop() {
  const engine = useEngine();
  const { attempt } = useAttempt({ showsAbovePanel: true });
  const [isOver, setOver] = useState(false);
  useEffect(() => {
    const listening = new AbortController();
    const on = (name: 'dragover' | 'dragleave' | 'drop', handle: (event: DragEvent) => void) =>
      addEventListener(
        name,
        (event) => {
          if (!event.dataTransfer?.types.includes('Files')) return;
          event.preventDefault();
          handle(event);
        },
        { signal: listening.signal },
      );
    on('dragover', () => setOver(true));
    on('dragleave', ({ relatedTarget }) => setOver(relatedTarget !== null));
    on('drop', ({ dataTransfer }) => {
      setOver(false);
      const file = dataTransfer?.files[0];
      if (file) attempt(() => openTraceFile(engine, file));
    });
    return () => listening.abort();
  }, [engine, attempt]);
  return (
    isOver && (
      <div className="drop-zone">
        <EmptyState icon={FileClock} title="Drop a trace to open it">
          The running session goes on behind it.
        </EmptyState>
      </div>
    )
  );
}
