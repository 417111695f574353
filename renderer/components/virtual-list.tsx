import { useVirtualizer } from '@tanstack/react-virtual';
import { useEffect, useRef, type ReactNode } from 'react';

interface Props<Item> {
  label: string;
  items: readonly Item[];
  rowHeight: number;
  renderRow: (item: Item) => ReactNode;
}

/** A long list of equally tall rows that follows its end until the user scrolls away. */
export function VirtualList<Item extends { id: string }>({ label, items, rowHeight, renderRow }: Props<Item>) {
  const scroller = useRef<HTMLDivElement>(null);
  const followsEnd = useRef(true);
  const rows = useVirtualizer({
    count: items.length,
    getScrollElement: () => scroller.current,
    estimateSize: () => rowHeight,
    overscan: 10,
  });
  const lastId = items.at(-1)?.id;
  useEffect(() => {
    if (followsEnd.current && lastId) scroller.current?.scrollTo({ top: scroller.current.scrollHeight });
  }, [lastId]);
  return (
    <div
      ref={scroller}
      className="virtual-list"
      role="region"
      aria-label={label}
      tabIndex={0}
      onScroll={({ currentTarget: { scrollTop, scrollHeight, clientHeight } }) =>
        (followsEnd.current = scrollHeight - scrollTop - clientHeight < 2 * rowHeight)
      }
    >
      <div style={{ height: rows.getTotalSize(), position: 'relative' }}>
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
  );
}
