import { RefreshCw, ScanSearch } from 'lucide-react';
import { useEffect, useState } from 'react';
import type { InspectedComponent } from '../../../shared/dashboard/components.ts';
import type { Point } from '../../../shared/geometry.ts';
import type { ComponentNode } from '../../../shared/probe/components.ts';
import { EmptyState } from '../../components/empty-state.tsx';
import { IconButton } from '../../components/icon-button.tsx';
import { PhoneScreen } from '../../components/phone-screen.tsx';
import { SearchField } from '../../components/search-field.tsx';
import { ListAndDetails, Split } from '../../components/split.tsx';
import { Problem } from '../../components/form.tsx';
import { useEngine } from '../../engine/context.tsx';
import { useFrame } from '../../engine/use-frame.ts';
import { useRequest } from '../../engine/use-request.ts';
import type { Panel } from '../panel.ts';
import { ComponentDetails } from './component-details.tsx';
import { ComponentTree } from './component-tree.tsx';
import { NeedsJsApp } from '../../components/needs-app.tsx';
import { useTicks } from '../../engine/use-ticks.ts';

type Target = { id: number } | { point: Point };

const REFRESH_MS = 2000;

const Outline = ({ node, className }: { node?: ComponentNode; className: string }) =>
  node?.frame && <rect className={className} {...node.frame} />;

/** The picked component, kept up to date. A point picks once: the choice then stays with the component found there. */
function useSelection(app: string, version: unknown) {
  const { link } = useEngine();
  const [target, select] = useState<Target>();
  const [answer, setAnswer] = useState<{ component?: InspectedComponent; problem?: string }>({});
  useEffect(() => {
    if (!target) return undefined;
    let isCurrent = true;
    link.request('inspect.component', { app, target }).then(
      (component) => {
        if (!isCurrent) return;
        setAnswer(component ? { component } : { problem: 'No component is there now.' });
        if ('point' in target) select(component && { id: component.id });
      },
      ({ message }: Error) => isCurrent && setAnswer({ problem: message }),
    );
    return () => void (isCurrent = false);
  }, [link, app, target, version]);
  return { ...answer, select };
}

function Inspector({ app }: { app: string }) {
  const frame = useFrame(app);
  const [internals, setInternals] = useState(false);
  const [search, setSearch] = useState('');
  const [hovered, setHovered] = useState<ComponentNode>();
  const tree = useRequest('inspect.tree', { app, internals }, useTicks(REFRESH_MS));
  // The details follow the tree, so a slow app is never asked faster than it answers.
  const { component, problem, select } = useSelection(app, tree.data);
  return (
    <>
      <div className="toolbar">
        <SearchField label="Find a component" value={search} onChange={setSearch} />
        <button type="button" className="button" aria-pressed={internals} onClick={() => setInternals(!internals)}>
          Library internals
        </button>
        <span className="grow muted">
          {tree.data?.omitted ? `${tree.data.omitted} more components are not listed` : ''}
        </span>
        <IconButton icon={RefreshCw} label="Read the tree again" onClick={tree.reload} />
      </div>
      <Split id="inspector" sizes={[28, 72]}>
        <section className="pane inspector-screen">
          {frame ? (
            <PhoneScreen frame={frame} onPick={(point) => select({ point })}>
              <Outline node={hovered} className="inspector-hover" />
              <Outline node={component} className="inspector-outline" />
            </PhoneScreen>
          ) : (
            <EmptyState title="No screen">The tree works without a device.</EmptyState>
          )}
        </section>
        <ListAndDetails id="components" sizes={[50, 50]}>
          <section className="pane" onMouseLeave={() => setHovered(undefined)}>
            <Problem text={tree.error} />
            <ComponentTree
              nodes={tree.data?.nodes ?? []}
              wanted={search.trim().toLowerCase()}
              selectedId={component?.id}
              onSelect={(id) => select({ id })}
              onHover={setHovered}
            />
          </section>
          {component ? (
            <ComponentDetails key={component.id} app={app} component={component} />
          ) : (
            <EmptyState title="Pick a component">
              {problem ?? 'Click the screen or the tree to see its props, hooks and source.'}
            </EmptyState>
          )}
        </ListAndDetails>
      </Split>
    </>
  );
}

export const inspectorPanel: Panel = {
  id: 'inspector',
  title: 'Inspector',
  icon: ScanSearch,
  View: () => <NeedsJsApp View={Inspector} />,
};
