import { ChevronRight, X } from 'lucide-react';
import { useState, type KeyboardEvent } from 'react';
import { IconButton } from '../../components/icon-button.tsx';
import { ResultText } from '../../components/result-text.tsx';
import { useAttempt } from '../../engine/use-attempt.ts';

const MAX_HISTORY = 50;

/** Evaluates what the developer types in an app. The arrow keys bring earlier lines back. */
export function Prompt({ app }: { app: string }) {
  const { attempt, callTool, outcome } = useAttempt();
  // A line may hold a secret, so none is stored.
  const [history, setHistory] = useState<string[]>([]);
  const [text, setText] = useState('');
  const [isShown, setShown] = useState(false);
  function onKeyDown(event: KeyboardEvent) {
    const step = { ArrowUp: 1, ArrowDown: -1 }[event.key];
    if (step) {
      event.preventDefault();
      setText(history[Math.min(history.indexOf(text) + step, history.length - 1)] ?? '');
    } else if (event.key === 'Enter' && text.trim() && !event.nativeEvent.isComposing) {
      setHistory([...new Set([text, ...history])].slice(0, MAX_HISTORY));
      setText('');
      setShown(false);
      attempt(() => callTool('execute_in_app', { expression: text, device: app }).finally(() => setShown(true)));
    }
  }
  return (
    <div className="prompt">
      {isShown && outcome && (
        <div className="answer">
          <div className="pane" role="status" aria-label="Answer" tabIndex={0}>
            <ResultText text={outcome.text} failed={outcome.error !== undefined} />
          </div>
          <IconButton icon={X} label="Close the answer" onClick={() => setShown(false)} />
        </div>
      )}
      <label className="search">
        <ChevronRight size={14} aria-hidden />
        <input
          className="field mono"
          aria-label="Evaluate in the app"
          placeholder={`Evaluate in ${app}`}
          autoComplete="off"
          spellCheck={false}
          value={text}
          onChange={({ target }) => setText(target.value)}
          onKeyDown={onKeyDown}
        />
      </label>
    </div>
  );
}
