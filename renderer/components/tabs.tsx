import { useId, useState, type KeyboardEvent, type ReactNode } from 'react';

export interface Tab {
  title: string;
  count?: number;
  content: ReactNode;
}

const STEPS: Record<string, number> = { ArrowLeft: -1, ArrowRight: 1 };

/** A strip of tabs over the chosen one's content, which scrolls. */
export function Tabs({ label, tabs }: { label: string; tabs: Tab[] }) {
  const id = useId();
  const [chosen, choose] = useState<string>();
  const current = Math.max(
    0,
    tabs.findIndex(({ title }) => title === chosen),
  );
  function move({ key, currentTarget }: KeyboardEvent) {
    const step = STEPS[key];
    if (!step) return;
    const next = (current + step + tabs.length) % tabs.length;
    choose(tabs[next]?.title);
    (currentTarget.children[next] as HTMLElement).focus();
  }
  return (
    <>
      <div className="tabs" role="tablist" aria-label={label} onKeyDown={move}>
        {tabs.map(({ title, count }, index) => (
          <button
            key={title}
            id={`${id}-${index}`}
            type="button"
            role="tab"
            aria-selected={index === current}
            tabIndex={index === current ? 0 : -1}
            onClick={() => choose(title)}
          >
            {title}
            {count ? <span className="badge">{count}</span> : null}
          </button>
        ))}
      </div>
      <div className="pane" role="tabpanel" aria-labelledby={`${id}-${current}`} tabIndex={0}>
        {tabs[current]?.content}
      </div>
    </>
  );
}
