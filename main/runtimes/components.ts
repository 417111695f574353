// The `components` capability: what an app's screens are made of, in React's terms or in Flutter's.
import type { SourcePlace } from '../../shared/dashboard/components.ts';
import type {
  ComponentDetails,
  ComponentTree,
  FoundComponents,
  PlacedComponent,
} from '../../shared/probe/components.ts';
import type { Call } from '../base/call.ts';
import type { ToolError } from '../base/errors.ts';

export interface TreeRequest {
  structureOnly: boolean;
  maxDepth?: number;
  hideInternals: boolean;
  includeProps: boolean;
  includeStyles: boolean;
}

export interface FindRequest {
  matches: (name: string) => boolean;
  maxResults: number;
  summary: boolean;
  includeLayout: boolean;
  visibleOnly: boolean;
}

/** One component, by name and index or by ref. */
export interface ComponentName {
  componentName?: string;
  index?: number;
  ref?: string;
}

export interface InspectRequest extends ComponentName {
  includeState: boolean;
  simplifyHooks: boolean;
  includeStyle: boolean;
  includeChildren: boolean;
  childrenDepth: number;
}

/** What the caller knows of the app and a runtime does not. A runtime whose components have no frames or refs uses only `call`. */
export interface InspectionScope<Screen> {
  call: Call;
  /** How long a large tree may keep the app's thread. */
  answerTimeoutMs?: number;
  /** Reads the screen that frames are measured on. What it gives comes back as the result's `screen`. */
  readScreen(): Promise<Screen>;
  keyOf(ref: string): string;
  staleRef(message: string): ToolError;
}

export interface Sources {
  usedAt?: SourcePlace;
  rendersAt?: SourcePlace;
}

export interface ReactTree<Screen> extends ComponentTree {
  framework: 'react';
  screen: Screen;
}

export interface ReactMatches<Screen> extends FoundComponents {
  framework: 'react';
  screen: Screen;
  /** The names that matched: those that the app's own code wrote, or else those inside libraries. */
  names: string[];
  areInLibraries: boolean;
  /** Every mounted name that the app's own code wrote. */
  knownNames: string[];
  sources: Map<PlacedComponent, Sources>;
}

export interface ReactDetails<Screen> {
  framework: 'react';
  screen: Screen;
  component: ComponentDetails;
  sources: Sources;
}

export interface Widget {
  name: string;
  key?: string;
  text?: string;
  source?: string;
  size?: string;
  constraints?: string;
  props?: Record<string, string>;
  children: Widget[];
}

export interface PlacedWidget {
  widget: Widget;
  /** Their names, outermost first. */
  ancestors: string[];
}

export interface WidgetTree {
  framework: 'flutter';
  root: Widget;
  /** How many widgets have their details, when that is not all that were asked for. */
  detailedCount?: number;
}

export interface WidgetMatches {
  framework: 'flutter';
  matches: PlacedWidget[];
  counts: [name: string, count: number][];
  knownNames: string[];
}

export interface WidgetDetails extends PlacedWidget {
  framework: 'flutter';
  /** How many widgets have its name. */
  count: number;
}

export interface ComponentsCapability {
  tree<Screen>(request: TreeRequest, scope: InspectionScope<Screen>): Promise<ReactTree<Screen> | WidgetTree>;
  find<Screen>(request: FindRequest, scope: InspectionScope<Screen>): Promise<ReactMatches<Screen> | WidgetMatches>;
  /** A miss is an error that names what is there. */
  inspect<Screen>(
    request: InspectRequest,
    scope: InspectionScope<Screen>,
  ): Promise<ReactDetails<Screen> | WidgetDetails>;
}

export const MAX_TREE_NODES = 2000;
