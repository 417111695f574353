import { Maximize2, Square, Trash2 } from 'lucide-react';
import { useEffect, useRef, useState } from 'react';
import type { TerminalSummary } from '../../../shared/dashboard/terminals.ts';
import { useEngine, useEngineState } from '../../engine/context.tsx';
import { useAttempt } from '../../engine/use-attempt.ts';
import { openEmulator } from './emulator.ts';

const FULL_RESET = '\x1bc';

interface Props {
  terminal: TerminalSummary;
  takesFocus: boolean;
  onFocus: () => void;
}

export default function TerminalView({ terminal, takesFocus, onFocus }: Props) {
  const { id, commandLine, cwd, cols, rows, exit } = terminal;
  const { link } = useEngine();
  const session = useEngineState((state) => state.session);
  const { attempt, callTool, isRunning, outcome } = useAttempt();
  const element = useRef<HTMLDivElement>(null);
  const emulator = useRef<ReturnType<typeof openEmulator>>(undefined);
  const [typingProblem, setTypingProblem] = useState<string>();

  useEffect(() => {
    if (!session || !element.current) return undefined;
    const { xterm } = (emulator.current = openEmulator(element.current));
    // A request fails only when the terminal is gone or the connection drops, and either ends this view.
    const watch = (watched?: string) => void link.request('terminals.watch', { id: watched }).catch(() => {});
    const stop = link.on('terminal.output', ({ id: from, data, reset }) => {
      if (from !== id) return;
      if (reset) xterm.write(FULL_RESET, () => xterm.resize(reset.cols, reset.rows));
      xterm.write(data);
    });
    xterm.onData((data) => {
      link.request('terminals.type', { id, data }).then(
        () => setTypingProblem(undefined),
        ({ message }: Error) => setTypingProblem(message.split('\n')[0]),
      );
    });
    watch(id);
    return () => {
      stop();
      watch();
      xterm.dispose();
    };
  }, [link, session, id]);

  useEffect(() => {
    if (takesFocus) emulator.current?.xterm.focus();
  }, [takesFocus]);

  const problem = outcome?.error ? outcome.text : typingProblem;
  const fit = () =>
    attempt(() => callTool('rc_resize', { session_id: id, ...emulator.current?.fit.proposeDimensions() }));
  return (
    <div className="pane">
      <div className="toolbar terminal-toolbar">
        <span className="grow mono" title={`${commandLine}\n${cwd}`}>
          {commandLine} <span className="muted">in {cwd}</span>
        </span>
        <span className="muted small">
          {cols}×{rows}
        </span>
        {!exit && (
          <button className="button" title="Resize the terminal to this pane" onClick={fit}>
            <Maximize2 size={13} aria-hidden /> Fit
          </button>
        )}
        <button
          className="button"
          disabled={isRunning}
          onClick={() =>
            attempt(() => callTool('rc_stop', { session_id: id, signal: 'SIGHUP', remove: Boolean(exit) }))
          }
        >
          {exit ? <Trash2 size={13} aria-hidden /> : <Square size={13} aria-hidden />} {exit ? 'Remove' : 'Stop'}
        </button>
      </div>
      {problem && (
        <p className="problem" role="alert">
          {problem}
        </p>
      )}
      <div className="terminal-frame">
        <div
          ref={element}
          className="terminal-screen"
          role="group"
          aria-label="Terminal; Shift+Escape leaves it"
          tabIndex={-1}
          onFocus={onFocus}
        />
      </div>
    </div>
  );
}
