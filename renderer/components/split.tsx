import { Children, Fragment, type ReactNode } from 'react';
import { Group, Panel, Separator, useDefaultLayout } from 'react-resizable-panels';
import { useWide } from './use-wide.ts';

interface Props {
  /** The name that the sizes are remembered under. */
  id: string;
  /** Starting shares, one for each child. */
  sizes?: number[];
  minPx?: number;
  vertical?: boolean;
  children: ReactNode;
}

/** Resizable panes, one for each child. A child that is false or undefined takes no room; put such children last. */
export function Split({ id, sizes = [], minPx = 140, vertical = false, children }: Props) {
  const panes = Children.toArray(children);
  const panelIds = panes.map((_, index) => `${id}-${index}`);
  const { defaultLayout, onLayoutChanged } = useDefaultLayout({
    id,
    panelIds,
    storage: localStorage,
    onlySaveAfterUserInteractions: true,
  });
  const shares = panes.map((_, index) => sizes[index] ?? 50);
  const total = shares.reduce((sum, share) => sum + share, 0);
  return (
    <Group
      className="split"
      orientation={vertical ? 'vertical' : 'horizontal'}
      defaultLayout={defaultLayout}
      onLayoutChanged={onLayoutChanged}
    >
      {panes.map((pane, index) => (
        <Fragment key={panelIds[index]}>
          {index > 0 && <Separator className="split-handle" aria-label="Resize" />}
          <Panel
            id={panelIds[index]}
            className="split-pane"
            minSize={minPx}
            defaultSize={`${(100 * (shares[index] ?? 0)) / total}%`}
          >
            {pane}
          </Panel>
        </Fragment>
      ))}
    </Group>
  );
}

/** A list and its details: side by side, or one above the other in a narrow window. */
export function ListAndDetails({ id, sizes, children }: Pick<Props, 'id' | 'sizes' | 'children'>) {
  const isWide = useWide();
  const name = isWide ? id : `${id}-narrow`;
  return (
    <Split key={name} id={name} vertical={!isWide} sizes={isWide ? sizes : [46, 54]} minPx={isWide ? 260 : 120}>
      {children}
    </Split>
  );
}
