import type { Point, Rect } from '../geometry.ts';

/** `own`: defined in the app's files. `written`: a library's, but placed by the app's JSX. `internal`: a library's doing. */
export type ComponentRole = 'own' | 'written' | 'internal';

/** Expo Router adds a screen's file to its name, as in `Feed(./(app)/index.tsx)`, and Fast Refresh takes it away again. */
export const ROUTE_SUFFIX = /\(\.\/.*\.[jt]sx?\)$/;

/** Where an element was made: one line of a stack, and the files that Fast Refresh has replaced since. */
export interface Site {
  frame: string;
  editedSince: string[];
}

/** Geometry is in logical points. */
export interface ComponentNode {
  /** Lasts while it is mounted. */
  id: number;
  /** The key for its ref; absent when it shows no view. */
  key?: string;
  name: string;
  role: ComponentRole;
  depth: number;
  /** Around all the views that it shows. */
  frame?: Rect;
  isVisible: boolean;
  text?: string;
  testID?: string;
  reactKey?: string;
  props?: unknown;
  style?: unknown;
}

export interface PlacedComponent extends ComponentNode {
  /** Its place among the components of this name, and how many there are. */
  index: number;
  count: number;
  /** The app's own components above it, outermost first. */
  path: string[];
  /** The JSX that placed it, and for one of the app's own components, the JSX that it returned. */
  usedAt?: Site;
  rendersAt?: Site;
  /** The file that exports it. */
  file?: string;
}

export interface Hook {
  /** Its place among all the component's hooks. */
  index: number;
  kind: string;
  value?: unknown;
}

export interface ComponentDetails extends PlacedComponent {
  hooks?: Hook[];
  /** A class component's state. */
  state?: unknown;
  /** Whose render made it, nearest first. */
  owners: string[];
  /** Innermost first. */
  ancestors: PlacedComponent[];
  children: ComponentNode[];
  /** False before React 19.1. */
  hasSites: boolean;
}

export interface NodeOptions {
  props?: boolean;
  style?: 'layout' | 'all';
}

export interface TreeOptions extends NodeOptions {
  internals: boolean;
  visibleOnly: boolean;
  maxDepth?: number;
  maxNodes: number;
}

export interface DetailOptions extends NodeOptions {
  hooks?: 'simple' | 'all';
  childrenDepth?: number;
  ancestors?: boolean;
}

/** With no `index`, it is the first that is in view. With `key`, `name` picks that element's nearest ancestor of the name. */
export type ComponentTarget =
  { name: string; index: number | null } | { key: string; name?: string } | { id: number } | { point: Point };

export interface ComponentTree {
  nodes: ComponentNode[];
  /** Nodes past the depth or the count that was asked for. */
  omitted: number;
  /** False when the app has more fibers than are walked. */
  isComplete: boolean;
}

/** The lines of the running bundle that the project's own files fill. */
export interface OwnLines {
  bundlePath: string;
  ranges: [first: number, last: number][];
}

export type ComponentApi = {
  setOwnLines(lines: OwnLines): void;
  componentTree(options: TreeOptions): ComponentTree | Promise<ComponentTree>;
  componentNames(): { shown: string[]; internal: string[] };
  findComponents(
    names: string[],
    options: NodeOptions & { visibleOnly: boolean; limit: number },
  ): FoundComponents | Promise<FoundComponents>;
  inspectComponent(target: ComponentTarget, options: DetailOptions): Inspection | Promise<Inspection>;
};

export interface FoundComponents {
  matches: PlacedComponent[];
  counts: [name: string, count: number][];
}

/** When the target is missing: how many components have its name. */
export type Inspection = { found: ComponentDetails } | { count: number };
