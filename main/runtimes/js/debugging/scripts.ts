/** A place in a script, counted from 0. */
export interface Position {
  lineNumber: number;
  columnNumber: number;
}

export const compare = (a: Position, b: Position): number =>
  a.lineNumber - b.lineNumber || a.columnNumber - b.columnNumber;

/** Code that the app has loaded from Metro. */
export interface Script {
  /** Absent for a hot module that is about to be loaded. */
  id?: string;
  url: string;
  /** A `lazy` bundle comes of an `import()`, and a `hot` one is a single module from Fast Refresh. */
  kind: 'main' | 'lazy' | 'hot';
  /** Unknown for a script that is older than the Debugger domain. */
  loadedAt?: number;
}

/** Undefined for a script that is no bundle of Metro's. */
export function kindOf(url: string): Script['kind'] | undefined {
  if (!/^https?:.*\.bundle\b/.test(url)) return undefined;
  return url.includes('shallow=true') ? 'hot' : url.includes('modulesOnly=true') ? 'lazy' : 'main';
}
