// What the texts of React's components and of Flutter's widgets have in common.

/** The arguments that change only how a result is written. */
export interface TreeWording {
  structureOnly: boolean;
  maxDepth?: number;
  format: 'json' | 'compact';
}

export interface MatchWording {
  pattern: string;
  summary: boolean;
  includeLayout: boolean;
  visibleOnly: boolean;
  shortPath: boolean;
  format: 'json' | 'compact';
}

export interface DetailWording {
  index?: number;
  includeStyle: boolean;
  includeChildren: boolean;
  childrenDepth: number;
  shortPath: boolean;
}

const SHORT_PATH = 3;

export const pathText = (ancestors: string[], short: boolean): string =>
  (short && ancestors.length > SHORT_PATH ? ['…', ...ancestors.slice(-SHORT_PATH)] : ancestors).join(' > ');

export const totalOf = (counts: [name: string, count: number][]): number =>
  counts.reduce((sum, [, count]) => sum + count, 0);

export const cutAfter = (shown: number, total: number): string =>
  shown < total ? `, first ${shown} shown; raise maxResults` : '';
