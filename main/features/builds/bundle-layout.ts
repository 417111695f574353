import { createHash } from 'node:crypto';

export interface BundledModule {
  file: string;
  /** One-based, and both included. */
  firstLine: number;
  lastLine: number;
  /** Of its compiled code, without the ids that change when Metro restarts. */
  hash: string;
}

/** Which lines of a bundle each file fills, in order. */
export type BundleLayout = Map<string, BundledModule>;

/** `},12,[3,4],"src/App.tsx");` */
const LAST_LINE = /^\},[^,]+,[[{].*[\]}],("(?:[^"\\]|\\.)*")\);$/;

export function readLayout(bundle: string): BundleLayout {
  const layout: BundleLayout = new Map();
  let open: { at: number; line: number } | undefined;
  for (let at = 0, line = 1; at < bundle.length; line++) {
    const end = bundle.indexOf('\n', at) + 1 || bundle.length + 1;
    if (!open && bundle.startsWith('__d(', at)) open = { at, line };
    const name = open && bundle.startsWith('},', at) && LAST_LINE.exec(bundle.slice(at, end - 1))?.[1];
    if (open && name) {
      const file = (JSON.parse(name) as string).replaceAll('\\', '/');
      layout.set(file, {
        file,
        firstLine: open.line,
        lastLine: line,
        hash: createHash('sha1').update(bundle.slice(open.at, at)).digest('base64'),
      });
      open = undefined;
    }
    at = end;
  }
  return layout;
}

export function moduleAt(layout: BundleLayout, line: number): BundledModule | undefined {
  for (const module of layout.values()) if (module.firstLine <= line && line <= module.lastLine) return module;
  return undefined;
}
