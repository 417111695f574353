import {
  ArrowDownUp,
  Database,
  Hammer,
  Plug,
  ScrollText,
  Signpost,
  SquareTerminal,
  type LucideIcon,
} from 'lucide-react';
import type { Entry } from '../../../shared/timeline/entry.ts';
import { formatDuration } from '../../components/format.ts';
import { Section } from '../../components/section.tsx';
import { useEngine, useEngineState, useIsTrace } from '../../engine/context.tsx';
import { TRACE_PANELS } from '../panel.ts';
import { entriesOfCall } from './entries-of-call.ts';

const MAX_SHOWN = 40;
const MAX_LINE_CHARS = 300;

interface Line {
  icon: LucideIcon;
  text: string;
  panel?: string;
  isBad?: boolean;
}

function lineOf(entry: Entry): Line {
  switch (entry.kind) {
    case 'log':
      return {
        icon: ScrollText,
        panel: 'logs',
        text: entry.message.slice(0, MAX_LINE_CHARS),
        isBad: entry.level === 'error',
      };
    case 'request':
      return {
        icon: ArrowDownUp,
        panel: 'network',
        text: `${entry.method} ${entry.url.replace(/^\w+:\/\/[^/]*(?=\/)/, '')} ${entry.status ?? entry.state}${entry.mockedBy ? ' (mocked)' : ''}`,
        isBad: entry.state === 'failed' || (entry.status ?? 0) >= 400,
      };
    case 'route':
      return { icon: Signpost, text: entry.path.join(' > ') };
    case 'action':
      return { icon: Database, panel: 'state', text: entry.type };
    case 'build':
      return { icon: Hammer, text: entry.status, isBad: !entry.ok };
    case 'connection':
      return { icon: Plug, text: [entry.state, entry.reason].filter(Boolean).join(': ') };
    default:
      return {
        icon: SquareTerminal,
        panel: 'terminals',
        text:
          entry.kind === 'terminal'
            ? `${entry.name} ${entry.exit ? `exited with ${entry.exit.code}` : 'started'}`
            : entry.id,
      };
  }
}

const isError = (entry: Entry) => lineOf(entry).isBad;

export function Followed({ call }: { call: Entry<'call'> }) {
  const { store } = useEngine();
  const isTrace = useIsTrace();
  const entries = useEngineState((state) => state.entries);
  const all = entriesOfCall(call, Object.values(entries).flat());
  if (!all.length) return null;
  const shown =
    all.length > MAX_SHOWN
      ? [...new Set([...all.filter(isError), ...all])].slice(0, MAX_SHOWN).sort((a, b) => a.seq - b.seq)
      : all;
  return (
    <Section title="What followed">
      <div className="followed">
        {shown.map((entry) => {
          const { icon: Icon, text, panel, isBad } = lineOf(entry);
          const content = (
            <>
              <Icon size={14} className={isBad ? 'danger' : 'muted'} aria-hidden />
              <span className={`grow mono ${isBad ? 'danger' : ''}`}>{text}</span>
              <span className="number small muted">+{formatDuration(Math.max(0, entry.time - call.time))}</span>
            </>
          );
          return panel && (!isTrace || TRACE_PANELS.includes(panel)) ? (
            <button
              key={entry.id}
              type="button"
              className="row"
              onClick={() => store.setState({ panel, selectedEntry: entry.id })}
            >
              {content}
            </button>
          ) : (
            <div key={entry.id} className="row">
              {content}
            </div>
          );
        })}
      </div>
      {all.length > shown.length && (
        <span className="small muted">{all.length - shown.length} more are in Logs and Network.</span>
      )}
    </Section>
  );
}
