import { Fragment, type ReactNode } from 'react';

interface Props {
  title: string;
  /** The title comes from the app or a flow, so its case matters. */
  isName?: boolean;
  actions?: ReactNode;
  children: ReactNode;
}

/** A titled block of a details pane. */
export function Section({ title, isName = false, actions, children }: Props) {
  return (
    <div className="section">
      <header>
        <h2 className={isName ? 'grow' : 'grow eyebrow'}>{title}</h2>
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
