import type { LucideIcon } from 'lucide-react';
import type { ComponentType } from 'react';
import type { AppSummary } from '../../shared/apps.ts';

export interface Panel {
  id: string;
  title: string;
  icon: LucideIcon;
  View: ComponentType;
  /** Shown above every panel; it renders nothing when it has nothing to say. */
  Banner?: ComponentType;
  /** Shown beside the panel's title in the sidebar, such as a count. */
  Badge?: ComponentType;
  /** Shown on an app's card in the sidebar, such as its mock or build state. */
  AppBadge?: ComponentType<{ app: AppSummary }>;
}

/** The panels that can show a trace. The others need a running app. */
export const TRACE_PANELS = ['live', 'logs', 'network'];
