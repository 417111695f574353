import { useMemo, useState } from 'react';
import type { Body } from '../../../shared/timeline/request.ts';
import { CopyButton } from '../../components/copy-button.tsx';
import { formatBytes } from '../../components/format.ts';
import { JsonTree } from '../../components/json-tree.tsx';
import { Facts, Section } from '../../components/section.tsx';
import { Segmented } from '../../components/segmented.tsx';

const MAX_SHOWN_CHARS = 100_000;
const VIEWS = ['Tree', 'Raw'].map((value) => ({ value, label: value }));

function parse(text = ''): unknown {
  try {
    return JSON.parse(text);
  } catch {
    return undefined;
  }
}

export function BodyView({ body, absent }: { body?: Body; absent: string }) {
  const { text, parts, bytes, contentType, truncated, note } = body ?? {};
  const json = useMemo(() => parse(text), [text]);
  const [view, setView] = useState('Tree');
  if (!body || text === '') return <p className="padded muted">{body ? 'The body is empty.' : absent}</p>;
  const title = [contentType?.split(';')[0] ?? 'body', bytes !== undefined && formatBytes(bytes)]
    .filter(Boolean)
    .join(' · ');
  const actions = text && (
    <>
      {json !== undefined && <Segmented label="View" options={VIEWS} value={view} onChange={setView} />}
      <CopyButton text={text} label="Copy body" />
    </>
  );
  return (
    <Section title={title} actions={actions}>
      {truncated && <p className="muted">Only the start was kept.</p>}
      {note && <p className="muted">Not shown: {note}.</p>}
      {parts && (
        <Facts
          items={parts.map((part) => [
            part.name,
            part.value ??
              [part.fileName, part.contentType, part.bytes && formatBytes(part.bytes)].filter(Boolean).join(' · '),
          ])}
        />
      )}
      {text &&
        (json !== undefined && view === 'Tree' ? (
          <JsonTree value={json} openDepth={2} />
        ) : (
          <pre className="code boxed">
            {text.slice(0, MAX_SHOWN_CHARS)}
            {text.length > MAX_SHOWN_CHARS && '… Copy the body for the rest.'}
          </pre>
        ))}
    </Section>
  );
}
