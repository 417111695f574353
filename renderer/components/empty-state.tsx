import type { LucideIcon } from 'lucide-react';
import type { ReactNode } from 'react';

interface Props {
  title: string;
  icon?: LucideIcon;
  children: ReactNode;
  actions?: ReactNode;
}

/** Says why there is nothing here, and what to do next. */
export function EmptyState({ title, icon: Icon, children, actions }: Props) {
  return (
    <div className="empty-state">
      {Icon && <Icon size={22} aria-hidden />}
      <h2>{title}</h2>
      <div>{children}</div>
      {actions && <div className="inline">{actions}</div>}
    </div>
  );
}
