import type { Point } from '../geometry.ts';
import type { ComponentDetails, ComponentTree } from '../probe/components.ts';
import type { StoreSummary } from '../probe/stores.ts';

/** A place in the app's source. Without a line, it is either stale or not known. */
export interface SourcePlace {
  file?: string;
  line?: number;
  /** One-based. */
  column?: number;
  isStale?: boolean;
}

/** Frames are in screenshot pixels here. */
export interface InspectedComponent extends ComponentDetails {
  ref?: string;
  sources: { usedAt?: SourcePlace; rendersAt?: SourcePlace };
}

export interface BuildError {
  type: string;
  message: string;
  file?: string;
  line?: number;
  /** One-based. */
  column?: number;
  codeFrame?: string;
}

/** What became of the newest edit of one file. */
export interface FileVerdict {
  file: string;
  savedAt: number;
  /** `unused`: it is no part of the running bundle. */
  state: 'applied' | 'pending' | 'failed' | 'missed' | 'unknown' | 'unused';
  /** How it was applied, or why it was not. */
  reason: string;
  /** Set on a save that counts as missed only because Metro has been silent so far. */
  mayStillArrive?: true;
}

export interface Freshness {
  /** Whether the app runs what is on disk; absent when that cannot be known. */
  isCurrent?: boolean;
  error?: BuildError;
  /** Newest first. */
  files: FileVerdict[];
  notes: string[];
}

export type InspectMethods = {
  /** Frames are in screenshot pixels. */
  'inspect.tree'(params: { app: string; internals: boolean }): ComponentTree;
  /** Undefined when nothing is there any more. */
  'inspect.component'(params: {
    app: string;
    target: { id: number } | { point: Point };
  }): InspectedComponent | undefined;
  'inspect.stores'(params: { app: string }): StoreSummary[];
  'inspect.store'(params: { app: string; index: number }): { data: unknown; isCut: boolean };
  'inspect.freshness'(params: { app: string }): Freshness;
  /** Opens a file of the app's project in the developer's editor. */
  'editor.open'(params: { app: string; file: string; line?: number; column?: number }): void;
};
