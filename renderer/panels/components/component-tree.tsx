import { ChevronRight } from 'lucide-react';
import { useState, type CSSProperties, type KeyboardEvent } from 'react';
import type { ComponentNode } from '../../../shared/probe/components.ts';
import { VirtualList } from '../../components/virtual-list.tsx';

const MAX_INDENT_LEVELS = 30;

interface Props {
  /** Each component, followed by those inside it. */
  nodes: ComponentNode[];
  /** With a search, the matches are a flat list. */
  wanted: string;
  selectedId?: number;
  onSelect: (id: number) => void;
  onHover: (node: ComponentNode) => void;
}

/** The rows that no fold hides. A fold that holds the selection stays open. */
function unfolded(nodes: ComponentNode[], isFolded: (node: ComponentNode) => boolean, selectedId?: number) {
  const selectedAt = nodes.findIndex(({ id }) => id === selectedId);
  const rows = [];
  for (let at = 0, node = nodes[0]; node; node = nodes[at]) {
    let end = at + 1;
    const hasChildren = (nodes[end]?.depth ?? 0) > node.depth;
    if (isFolded(node)) while ((nodes[end]?.depth ?? 0) > node.depth) end++;
    if (selectedAt > at && selectedAt < end) end = at + 1;
    rows.push({ id: String(node.id), node, isOpen: hasChildren ? end === at + 1 : undefined });
    at = end;
  }
  return rows;
}

export function ComponentTree({ nodes, wanted, selectedId, onSelect, onHover }: Props) {
  const [folds, setFolds] = useState<Record<number, boolean>>({});
  const rows = wanted
    ? nodes
        .filter(({ name, text, testID }) => `${name} ${text ?? ''} ${testID ?? ''}`.toLowerCase().includes(wanted))
        .map((node) => ({ id: String(node.id), node, isOpen: undefined }))
    : // A navigator keeps earlier screens mounted, and they would bury the one in front.
      unfolded(nodes, ({ id, depth, isVisible }) => folds[id] ?? (depth > 0 && !isVisible), selectedId);
  function fold(id: number, isFolded: boolean) {
    setFolds({ ...folds, [id]: isFolded });
    onSelect(id);
  }
  function onKeyDown({ key }: KeyboardEvent) {
    if (selectedId !== undefined && (key === 'ArrowLeft' || key === 'ArrowRight'))
      fold(selectedId, key === 'ArrowLeft');
  }
  return (
    <div className="pane" onKeyDown={onKeyDown}>
      <VirtualList
        label="Components"
        items={rows}
        rowHeight={26}
        follow={false}
        selectedId={String(selectedId)}
        onSelect={({ node }) => onSelect(node.id)}
        renderRow={({ node, isOpen }) => (
          <div
            className="component-row"
            style={
              { '--indent': `${4 + (wanted ? 0 : 10 * Math.min(node.depth, MAX_INDENT_LEVELS))}px` } as CSSProperties
            }
            onMouseEnter={() => onHover(node)}
          >
            <button
              type="button"
              className={`row mono ${node.isVisible ? '' : 'unseen'}`}
              tabIndex={-1}
              aria-current={node.id === selectedId}
              onClick={() => onSelect(node.id)}
            >
              <span className={`component-${node.role}`}>{node.name}</span>
              <span className="grow muted">
                {[node.testID && `#${node.testID}`, node.text && `“${node.text}”`].filter(Boolean).join(' ')}
              </span>
            </button>
            {isOpen !== undefined && (
              <button
                type="button"
                className="json-toggle"
                tabIndex={-1}
                aria-label="Show what is inside"
                aria-expanded={isOpen}
                onClick={() => fold(node.id, isOpen)}
              >
                <ChevronRight size={13} aria-hidden />
              </button>
            )}
          </div>
        )}
      />
    </div>
  );
}
