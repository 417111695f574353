import type { LucideIcon } from 'lucide-react';
import type { ComponentType } from 'react';

export interface Panel {
  id: string;
  title: string;
  icon: LucideIcon;
  View: ComponentType;
  /** Shown above every panel; it renders nothing when it has nothing to say. */
  Banner?: ComponentType;
}
