import type { Call } from '../base/call.ts';

type Format = 'json' | 'compact';

export interface TreeRequest {
  structureOnly: boolean;
  maxDepth?: number;
  hideInternals: boolean;
  includeProps: boolean;
  includeStyles: boolean;
  format: Format;
}

export interface FindRequest {
  pattern: string;
  matches: (name: string) => boolean;
  maxResults: number;
  summary: boolean;
  includeLayout: boolean;
  shortPath: boolean;
  visibleOnly: boolean;
  format: Format;
}

export interface InspectRequest {
  componentName: string;
  index: number;
  includeState: boolean;
  includeChildren: boolean;
  childrenDepth: number;
  shortPath: boolean;
}

/** Component inspection for a runtime that has no React tree. Each method gives the tool's text. */
export interface ComponentInspector {
  tree(request: TreeRequest, call: Call): Promise<string>;
  find(request: FindRequest, call: Call): Promise<string>;
  inspect(request: InspectRequest, call: Call): Promise<string>;
}

const SHORT_PATH = 3;

export const pathText = (ancestors: string[], short: boolean): string =>
  (short && ancestors.length > SHORT_PATH ? ['…', ...ancestors.slice(-SHORT_PATH)] : ancestors).join(' > ');
