import type { Awaitable } from './screen.ts';

/** The renders of one component, over all its instances. */
export interface ComponentRenders {
  name: string;
  renders: number;
  /** Absent when this build of React keeps no times. */
  selfMs?: number;
  causes: Record<string, number>;
  /** Where it made an element, as a line of a stack. Absent before React 19.1. */
  stack?: string;
  /** Whether the app's files define it, for a React that keeps no source lines. */
  isOwn: boolean;
}

export interface Renders {
  commits: number;
  components: ComponentRenders[];
  /** False when a commit was too large to walk whole. */
  complete: boolean;
}

/** What an accessibility check needs to know of a control, beyond what the screen shows. */
export interface ControlDetails {
  key: string;
  /** It or something inside it has a label for screen readers. */
  hasLabel: boolean;
  isHidden: boolean;
  /** How many points `hitSlop` adds. */
  slop: { width: number; height: number };
  /** Where it and the components around it were made, innermost first. */
  stacks: string[];
}

export type ProfileApi = {
  startProfile(): void;
  /** The renders since the start or the last take. */
  takeProfile(stop: boolean): Renders;
  /** The activity indicators on screen, each by the component that shows it. */
  findSpinners(): Awaitable<string[]>;
  /** Whether React has taken the whole app down, as it does when no boundary catches an error. */
  isUnmounted(): boolean;
  describeControls(keys: string[]): Awaitable<ControlDetails[]>;
};
