import { Bug, CircleX, Dot, Info, TriangleAlert, X } from 'lucide-react';
import { useState } from 'react';
import { summarizeCall } from '../../../shared/phrases.ts';
import type { Entry } from '../../../shared/timeline/entry.ts';
import type { LogLevel, StackFrame } from '../../../shared/timeline/log.ts';
import { CopyButton } from '../../components/copy-button.tsx';
import { formatPreciseTime, plural } from '../../components/format.ts';
import { IconButton } from '../../components/icon-button.tsx';
import { NoteButton } from '../../components/note-button.tsx';
import { Facts, Section } from '../../components/section.tsx';
import { useEngine, useEntries, useIsTrace } from '../../engine/context.tsx';
import { useAttempt } from '../../engine/use-attempt.ts';
import { useRequest } from '../../engine/use-request.ts';

const LOOKS = {
  error: [CircleX, 'danger'],
  warn: [TriangleAlert, 'warning'],
  info: [Info, 'info'],
  debug: [Bug, 'muted'],
  log: [Dot, 'muted'],
} as const;

export function LevelIcon({ level }: { level: LogLevel }) {
  const [Icon, tone] = LOOKS[level];
  return <Icon size={13} className={tone} role="img" aria-label={level} />;
}

function Stack({ stack, app }: { stack: StackFrame[]; app?: string }) {
  const { link } = useEngine();
  const { attempt } = useAttempt({ showsAbovePanel: true });
  const isTrace = useIsTrace();
  const own = stack.filter(({ library }) => !library);
  const [isWhole, setWhole] = useState(false);
  return (
    <Section title="Stack">
      <div className="stack-frames mono">
        {(isWhole ? stack : own).map(({ name, file, line, column, mapped, library, stale }, index) => (
          <div key={index} className={library ? 'muted' : undefined}>
            {name || '(anonymous)'}{' '}
            {mapped && !stale && app && !library && !isTrace ? (
              <button
                type="button"
                className="link"
                title="Open in your editor"
                onClick={() => attempt(() => link.request('editor.open', { app, file, line, column: column + 1 }))}
              >
                {file}:{line}
              </button>
            ) : (
              <span className="muted">
                {mapped ? file : file.replace(/^https?:.*/, 'bundle')}
                {stale ? ' (edited since)' : `:${line}`}
              </span>
            )}
          </div>
        ))}
      </div>
      {!isWhole && own.length < stack.length && (
        <button type="button" className="link small" onClick={() => setWhole(true)}>
          Show {plural(stack.length - own.length, 'library frame')}
        </button>
      )}
    </Section>
  );
}

export function LogDetails({ log, onClose }: { log: Entry<'log'>; onClose: () => void }) {
  const { store } = useEngine();
  const { id, level, message, details = message, count, app, epoch } = log;
  const isTrace = useIsTrace();
  const { data: mapped } = useRequest('logs.stack', { id });
  const stack = (isTrace ? undefined : mapped) ?? log.stack ?? [];
  const cause = useEntries('call').findLast((call) => call.seq < log.seq && call.effect !== 'read' && call.app === app);
  const whole = [details, ...stack.map(({ name, file, line }) => `    at ${name} (${file}:${line})`)].join('\n');
  return (
    <>
      <div className="toolbar">
        <LevelIcon level={level} />
        <h2 className="grow">
          {level} <span className="muted">{id}</span>
        </h2>
        <NoteButton subject={{ kind: 'log', id }} />
        <CopyButton text={whole} label="Copy the log" />
        <IconButton icon={X} label="Close the details" onClick={onClose} />
      </div>
      <div className="pane" role="region" aria-label="Log details" tabIndex={0}>
        <div className="section">
          <pre className={`code boxed ${level === 'error' ? 'failed' : ''}`}>{details}</pre>
        </div>
        {stack.length > 0 && <Stack stack={stack} app={app} />}
        <Section title="When">
          <Facts
            items={[
              ['Time', formatPreciseTime(log.time)],
              ['App', app && `${app}${epoch ? `, run ${epoch}` : ''}`],
              ['Repeated', count > 1 ? `${count} times` : undefined],
              [
                'Last action',
                cause && (
                  <button
                    key={cause.id}
                    type="button"
                    className="link"
                    onClick={() => store.setState({ panel: 'live', selectedEntry: cause.id })}
                  >
                    {summarizeCall(cause)}
                  </button>
                ),
              ],
            ]}
          />
        </Section>
      </div>
    </>
  );
}
