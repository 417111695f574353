import type { Point } from '../geometry.ts';
import type { ComponentDetails, ComponentTree } from '../probe/components.ts';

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

export type ComponentMethods = {
  /** Frames are in screenshot pixels. */
  'inspect.tree'(params: { app: string; internals: boolean }): ComponentTree;
  /** Undefined when nothing is there any more. */
  'inspect.component'(params: {
    app: string;
    target: { id: number } | { point: Point };
  }): InspectedComponent | undefined;
  /** Opens a file of the app's project in the developer's editor. */
  'editor.open'(params: { app: string; file: string; line?: number; column?: number }): void;
};
