import { MessageSquarePlus } from 'lucide-react';
import type { NoteSubject } from '../../shared/dashboard/live.ts';
import { useEngine, useIsTrace } from '../engine/context.tsx';
import { IconButton } from './icon-button.tsx';

const LABEL = 'Note for the agent';

/** Opens the dialog that leaves the agent a note about an element, a request or a log line. */
export function NoteButton({ subject, showLabel = false }: { subject: NoteSubject; showLabel?: boolean }) {
  const { store } = useEngine();
  const isTrace = useIsTrace();
  const open = () => store.setState({ noteDraft: { subject } });
  if (isTrace) return null;
  if (!showLabel) return <IconButton icon={MessageSquarePlus} label={LABEL} onClick={open} />;
  return (
    <button type="button" className="button" onClick={open}>
      <MessageSquarePlus size={14} aria-hidden /> {LABEL}
    </button>
  );
}
