import { useVirtualizer } from '@tanstack/react-virtual';
import { ArrowDown } from 'lucide-react';
import {
  useEffect,
  useEffectEvent,
  useLayoutEffect,
  useRef,
  useState,
  type KeyboardEvent,
  type ReactNode,
} from 'react';

interface Props<Item> {
  label: string;
  items: readonly Item[];
  rowHeight: number;
  renderRow: (item: Item) => ReactNode;
  /** Scrolled into view when it changes. */
  selectedId?: string;
  /** Lets the arrow, Home and End keys move the selection. */
  onSelect?: (item: Item) => void;
  /** False for a list that is not a feed, and so starts at its top. */
  follow?: boolean;
}

/** A long list of equally tall rows that follows its end until the user scrolls away. */
export function VirtualList<Item extends { id: string }>({
  label,
  items,
  rowHeight,
  renderRow,
  selectedId,
  onSelect,
  follow = true,
}: Props<Item>) {
  const scroller = useRef<HTMLDivElement>(null);
  const lastTop = useRef(0);
  const [isAtEnd, setAtEnd] = useState(true);
  const rows = useVirtualizer({
    count: items.length,
    getScrollElement: () => scroller.current,
    estimateSize: () => rowHeight,
    overscan: 8,
    useFlushSync: false,
  });
  const lastId = items.at(-1)?.id;
  const height = rows.scrollRect?.height;
  useLayoutEffect(() => {
    if (follow && isAtEnd && lastId) scroller.current?.scrollTo({ top: scroller.current.scrollHeight });
  }, [follow, isAtEnd, lastId, items.length, height]);

  const reveal = useEffectEvent((id?: string) => {
    const index = items.findIndex((item) => item.id === id);
    const element = scroller.current;
    if (index < 0 || !element) return;
    const top = index * rowHeight;
    const wanted = Math.min(top, Math.max(element.scrollTop, top + rowHeight - element.clientHeight));
    if (wanted < element.scrollTop) setAtEnd(false);
    element.scrollTo({ top: wanted });
  });
  useEffect(() => reveal(selectedId), [selectedId]);

  function move(event: KeyboardEvent) {
    if (!onSelect) return;
    const at = items.findIndex(({ id }) => id === selectedId);
    const targets: Record<string, number> = {
      ArrowDown: at + 1,
      ArrowUp: (at < 0 ? items.length : at) - 1,
      Home: 0,
      End: items.length - 1,
    };
    const next = items[targets[event.key] ?? -1];
    if (!next) return;
    event.preventDefault();
    // A focused row that scrolls out of the window is unmounted, and would take the focus with it.
    scroller.current?.focus();
    onSelect(next);
  }

  return (
    <div className="list-frame">
      <div
        ref={scroller}
        className="virtual-list"
        role="region"
        aria-label={label}
        tabIndex={0}
        onKeyDown={move}
        onScroll={({ currentTarget: { scrollTop, scrollHeight, clientHeight } }) => {
          // Rows that arrive move the end away too, so only a move upwards stops the following.
          if (scrollHeight - scrollTop - clientHeight < rowHeight) setAtEnd(true);
          else if (scrollTop < lastTop.current) setAtEnd(false);
          lastTop.current = scrollTop;
        }}
      >
        <div style={{ height: items.length * rowHeight, position: 'relative' }}>
          {rows.getVirtualItems().map(({ index, start }) => {
            const item = items[index];
            return (
              item && (
                <div key={item.id} style={{ position: 'absolute', top: start, height: rowHeight, width: '100%' }}>
                  {renderRow(item)}
                </div>
              )
            );
          })}
        </div>
      </div>
      {follow && !isAtEnd && (
        <button type="button" className="button" onClick={() => setAtEnd(true)}>
          <ArrowDown size={14} aria-hidden /> Latest
        </button>
      )}
    </div>
  );
}
