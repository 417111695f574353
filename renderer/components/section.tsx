import { Fragment, type ReactNode } from 'react';

/** A titled block of a details pane. */
export function Section({ title, actions, children }: { title: string; actions?: ReactNode; children: ReactNode }) {
  return (
    <div className="section">
      <header>
        <h2 className="grow">{title}</h2>
        {actions}
      </header>
      {children}
    </div>
  );
}

/** Names and values in two columns. A pair whose value is undefined is left out. */
export function Facts({ items }: { items: [name: string, value: ReactNode][] }) {
  return (
    <dl className="facts">
      {items.map(
        ([name, value], index) =>
          value !== undefined && (
            <Fragment key={index}>
              <dt>{name}</dt>
              <dd>{value}</dd>
            </Fragment>
          ),
      )}
    </dl>
  );
}
