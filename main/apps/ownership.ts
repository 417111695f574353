// Whose app is whose, when agents in several folders share one engine.
import { existsSync } from 'node:fs';
import path from 'node:path';
import { LRUCache } from 'lru-cache';
import type { Caller } from '../../shared/timeline/call.ts';
import { checkoutOf, foldersUpFrom, isWithin, readText, realFolder } from '../base/folders.ts';
import { parseJson } from '../base/parse-json.ts';

/**
 * What a project is to a caller. It `started` a phone for it, or has it in its `own` folder. It is `foreign` to a
 * caller that has a project of its own, and `open` to one that has none.
 */
export type Standing = 'started' | 'own' | 'open' | 'foreign';

const MAX_CALLERS = 1000;

/** Every `appglass call` has the same id, in whichever folder it runs. */
const keyOf = ({ id, cwd }: Caller) => `${id} ${cwd}`;

/** A library has React Native among its other kinds of dependencies. */
function isAppFolder(folder: string): boolean {
  const manifest = parseJson(readText(path.join(folder, 'package.json')) ?? '{}');
  const { dependencies } = (manifest ?? {}) as { dependencies?: Record<string, string> };
  return Boolean(dependencies?.expo ?? dependencies?.['react-native']) || existsSync(path.join(folder, 'pubspec.yaml'));
}

/** What the project in `root` is to somebody who works in `folder`. */
export function standingIn(folder: string, root: string): Standing {
  const [here, there] = [checkoutOf(folder), checkoutOf(root)];
  const ownApp = foldersUpFrom(folder).find((each) => isWithin(each, here ?? each) && isAppFolder(each));
  if (here && there && here !== there) {
    // Another worktree or clone of the same repository, which may well lie inside this one.
    const hasOwnCopy = isAppFolder(path.join(here, path.relative(there, root)));
    if (ownApp || hasOwnCopy) return 'foreign';
  }
  if (isWithin(root, ownApp ?? folder) || isWithin(folder, root)) return 'own';
  if (ownApp) return 'foreign';
  return here && here === there ? 'own' : 'open';
}

export class Ownership {
  /** The projects that each caller has started a phone for. */
  readonly #started = new LRUCache<string, Set<string>>({ max: MAX_CALLERS });
  /** The project of each device that runs only one, by the device's id. */
  readonly dedicated = new Map<string, string>();

  /** It is all that tells apart the callers whose clients do not say where they work. */
  claim(caller: Caller, root: string): void {
    this.#started.set(keyOf(caller), (this.#started.get(keyOf(caller)) ?? new Set<string>()).add(root));
  }

  /** A caller with no known folder keeps its claim, or its calls would pass to another's app. */
  release(caller: Caller, root: string): void {
    if (caller.cwd) this.#started.get(keyOf(caller))?.delete(root);
  }

  /** The developer has every project. */
  standing(caller: Caller, root: string): Standing {
    if (caller.role === 'developer') return 'open';
    const started = this.#started.get(keyOf(caller));
    if (started?.has(root)) return 'started';
    const standing = caller.cwd ? standingIn(realFolder(caller.cwd), root) : 'open';
    return standing === 'open' && started?.size ? 'foreign' : standing;
  }
}
