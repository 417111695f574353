import { useState } from 'react';
import { summarizeCall } from '../../shared/phrases.ts';
import { MAX_NOTE_CHARS, type NoteSubject } from '../../shared/dashboard/live.ts';
import { Dialog } from '../components/dialog.tsx';
import { useEngine, useEngineState } from '../engine/context.tsx';
import type { Entries } from '../engine/store.ts';

function describe(subject: NoteSubject, entries: Entries): string {
  if (subject.kind === 'element')
    return [subject.ref, subject.label && `"${subject.label}"`, subject.component && `<${subject.component}>`]
      .filter(Boolean)
      .join(' ');
  const entry = entries[subject.kind]?.find(({ id }) => id === subject.id);
  if (entry?.kind === 'request') return `${entry.id} ${entry.method} ${entry.url}`;
  if (entry?.kind === 'log') return `${entry.id} ${entry.message}`;
  return entry?.kind === 'call' ? summarizeCall(entry) : subject.id;
}

export function NoteDialog({ subject, onClose }: { subject?: NoteSubject; onClose: () => void }) {
  const { link } = useEngine();
  const about = useEngineState(({ entries }) => subject && describe(subject, entries));
  const [text, setText] = useState('');
  const [isSending, setSending] = useState(false);
  const [error, setError] = useState<string>();
  const isTooLong = text.length > MAX_NOTE_CHARS;
  const canSend = text.trim() !== '' && !isTooLong && !isSending;
  function send() {
    if (!canSend) return;
    setSending(true);
    link.request('notes.add', { text, subject }).then(onClose, ({ message }: Error) => {
      setError(message);
      setSending(false);
    });
  }
  return (
    <Dialog title="Note for the agent" onClose={onClose}>
      {about && <div className="code boxed one-line">{about}</div>}
      <textarea
        className="field"
        rows={4}
        aria-label="Note"
        placeholder="What should the agent know or do?"
        value={text}
        onChange={({ target }) => setText(target.value)}
        onKeyDown={(event) => {
          if (event.key !== 'Enter' || event.shiftKey || event.nativeEvent.isComposing) return;
          event.preventDefault();
          send();
        }}
      />
      {(isTooLong || error) && (
        <p className="problem" role="alert">
          {isTooLong ? `A note is at most ${MAX_NOTE_CHARS} characters; this one has ${text.length}.` : error}
        </p>
      )}
      <div className="inline">
        <span className="grow muted small">The agent gets it with its next result.</span>
        <button type="button" className="button primary" disabled={!canSend} onClick={send}>
          Leave note
        </button>
      </div>
    </Dialog>
  );
}
