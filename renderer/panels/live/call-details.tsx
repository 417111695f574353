import { summarizeCall } from '../../../shared/phrases.ts';
import { resultImageId } from '../../../shared/film.ts';
import type { Entry } from '../../../shared/timeline/entry.ts';
import { CopyButton } from '../../components/copy-button.tsx';
import { formatDuration, formatTime } from '../../components/format.ts';
import { JsonTree } from '../../components/json-tree.tsx';
import { NoteButton } from '../../components/note-button.tsx';
import { ResultText } from '../../components/result-text.tsx';
import { Section } from '../../components/section.tsx';
import { useEngine, useEngineState } from '../../engine/context.tsx';
import { useImage } from '../../engine/use-image.ts';
import { StatusIcon, tokensOf } from './call-parts.tsx';
import { Followed } from './followed.tsx';
import { stillOf } from './moment.ts';
import { StillPicture } from './stage.tsx';

type CallEntry = Entry<'call'>;

function ResultPicture({ id }: { id: string }) {
  const source = useImage(id);
  return source ? (
    <img className="result-image" src={source} alt="What the call returned" />
  ) : (
    <p className="muted">Its picture is not kept.</p>
  );
}

function Screens({ call }: { call: CallEntry }) {
  const { store } = useEngine();
  const stills = useEngineState((state) => state.stills);
  const [before, after] = [stillOf(stills, 'before', call.id), stillOf(stills, 'after', call.id)];
  if (!before && !after) return null;
  return (
    <Section title="Screen">
      <div className="screen-pair">
        {Object.entries({ Before: before, After: after }).map(([side, still]) => (
          <button
            key={side}
            type="button"
            disabled={!still}
            onClick={() => store.setState({ selectedEntry: still && `${call.id} ${still.id}` })}
          >
            {still ? (
              <StillPicture
                still={still}
                call={side === 'Before' ? call : undefined}
                label={`The screen ${side.toLowerCase()} the call`}
              />
            ) : (
              <span className="missing">Not captured</span>
            )}
            <span className="small muted">
              {side}
              {side === 'After' && after === before && ', unchanged'}
            </span>
          </button>
        ))}
      </div>
    </Section>
  );
}

export function CallDetails({ call, isLatest }: { call: CallEntry; isLatest: boolean }) {
  const { id, tool, caller, args, result, notes, durationMs, heldMs, imageCount = 0 } = call;
  const facts = [
    caller.role === 'developer' ? 'You' : caller.name,
    formatTime(call.time),
    durationMs !== undefined && formatDuration(durationMs),
    heldMs && `held ${formatDuration(heldMs)}`,
    result !== undefined && tokensOf(call),
  ];
  return (
    <>
      <div className="toolbar call-title">
        <StatusIcon call={call} />
        <h2 className="grow one-line">{summarizeCall(call)}</h2>
        {isLatest && <span className="badge">latest</span>}
        <NoteButton subject={{ kind: 'call', id }} />
      </div>
      <div key={id} className="pane" role="region" aria-label="Call details" tabIndex={0}>
        <p className="call-facts small muted">
          <span className="badge mono">{tool}</span> {facts.filter(Boolean).join(' · ')}
        </p>
        <Section title="Result" actions={result && <CopyButton text={result} label="Copy the result" />}>
          <div className="stack">
            {result === undefined ? (
              <span className="muted">{call.held ? 'Held until you resume.' : 'Still running.'}</span>
            ) : (
              <ResultText text={result} failed={call.status === 'failed'} />
            )}
            {notes?.map((note, index) => (
              <pre key={index} className="code boxed developer-note">
                {note}
              </pre>
            ))}
            {Array.from({ length: imageCount }, (_, index) => (
              <ResultPicture key={index} id={resultImageId(id, index)} />
            ))}
          </div>
        </Section>
        <Screens call={call} />
        <Followed call={call} />
        <Section
          title="Arguments"
          actions={<CopyButton text={JSON.stringify(args ?? {}, null, 2)} label="Copy the arguments" />}
        >
          <JsonTree value={args} />
        </Section>
      </div>
    </>
  );
}
