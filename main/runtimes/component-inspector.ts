import type { Call } from '../base/call.ts';

/** Component inspection for a runtime that has no React tree. Each method gives the tool's text. */
export interface ComponentInspector {
  tree(
    options: { maxDepth?: number; hideInternals: boolean; includeProps: boolean; format: 'json' | 'compact' },
    call: Call,
  ): Promise<string>;
  find(
    options: {
      pattern: string;
      maxResults: number;
      summary: boolean;
      includeLayout: boolean;
      format: 'json' | 'compact';
    },
    call: Call,
  ): Promise<string>;
  inspect(
    options: { componentName: string; index: number; includeChildren: boolean; childrenDepth: number },
    call: Call,
  ): Promise<string>;
}
