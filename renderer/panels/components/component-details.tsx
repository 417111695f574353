import type { InspectedComponent } from '../../../shared/dashboard/components.ts';
import { JsonTree } from '../../components/json-tree.tsx';
import { NoteButton } from '../../components/note-button.tsx';
import { Facts, Section } from '../../components/section.tsx';
import { SourceLink } from '../../components/source-link.tsx';

const Values = ({ title, value }: { title: string; value: unknown }) =>
  Object.keys(value ?? {}).length > 0 && (
    <Section title={title}>
      <JsonTree value={value} openDepth={1} />
    </Section>
  );

export function ComponentDetails({ app, component }: { app: string; component: InspectedComponent }) {
  const { name, ref, text, frame, testID, owners, sources, hasSites, props, style, state, hooks = [] } = component;
  const { usedAt, rendersAt } = sources;
  const place = usedAt ?? rendersAt;
  const source = place?.line ? `${place.file}:${place.line}` : place?.file;
  return (
    <section className="pane" aria-label="Component">
      <Section
        title={name}
        isName
        actions={
          <NoteButton
            subject={{ kind: 'element', app, label: text ?? name, ref, component: owners[0] ?? name, source }}
          />
        }
      >
        <Facts
          items={[
            ['Used at', usedAt && <SourceLink key="used" app={app} place={usedAt} />],
            ['Renders at', rendersAt && <SourceLink key="renders" app={app} place={rendersAt} />],
            ['Source lines', hasSites ? undefined : 'Need React Native 0.80 or later'],
            ['Made by', owners.length ? owners.join(' ‹ ') : undefined],
            ['Frame', frame ? `${frame.width} × ${frame.height} at ${frame.x}, ${frame.y}` : 'Not shown'],
            ['Test ID', testID],
            ['Ref', ref],
          ]}
        />
      </Section>
      <Values title="Props" value={props} />
      <Values title="State" value={state} />
      <Values
        title="Hooks"
        value={Object.fromEntries(hooks.map(({ index, kind, value }) => [`${index} ${kind}`, value]))}
      />
      <Values title="Style" value={style} />
    </section>
  );
}
