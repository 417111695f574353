import type { HotUpdate, RunningBundle } from '../../../shared/probe/builds.ts';
import type { BundleLayout } from './bundle-layout.ts';
import { savedAt } from './project-files.ts';

export interface Update extends HotUpdate {
  startedAt: number;
}

/** How long Metro may take to notice a saved file. */
export const NOTICE_GRACE_MS = 2500;

/** The code of one run of an app: the bundle that it loaded, and the hot updates since. Times are on our clock. */
export class Run {
  readonly loadedAt: number;
  readonly url?: string;
  /** Its dev server had gone before we came, so the one on that port now may be another project's. */
  readonly isOfUnknownServer: boolean;
  readonly files = new Set<string>();
  readonly updates = new Map<number, Update>();
  watchedSince?: number;
  /** When Metro was seen to go away under it. No edit can reach it after that. */
  cutOffAt?: number;
  /** The bundle as it was loaded; undefined when it had changed before it could be read. */
  layout: Promise<BundleLayout | undefined> = Promise.resolve(undefined);
  /** When Metro had last changed that bundle, to the second. */
  builtAt = 0;

  constructor(
    bundle: RunningBundle,
    readonly root: string | undefined,
  ) {
    this.loadedAt = Date.now() - bundle.ageMs;
    this.url = bundle.url;
    this.isOfUnknownServer = bundle.isCutOff;
  }

  get isCutOff(): boolean {
    return this.cutOffAt !== undefined;
  }

  /** Returns the update as kept. */
  record(update: HotUpdate): Update {
    const kept = { ...update, startedAt: this.updates.get(update.id)?.startedAt ?? Date.now() - update.ageMs };
    this.updates.set(update.id, kept);
    for (const file of update.files) this.files.add(file);
    return kept;
  }

  savedAt(file: string): number {
    return this.root ? savedAt(this.root, file) : 0;
  }

  /** When a file of the bundle was last saved. */
  lastSave(): number {
    return [...this.files].reduce((last, file) => Math.max(last, this.savedAt(file)), 0);
  }

  /** The updates that Metro began after `time`, and which therefore saw what was saved by then. */
  updatesAfter(time: number): Update[] {
    // File times are finer than the app's clock.
    return [...this.updates.values()].filter(({ startedAt }) => startedAt >= Math.floor(time));
  }

  /**
   * Metro's last word to the app was a build error. It then tries again on a change to any file, even one that is not in the
   * bundle, so no moment is safe for asking it anything.
   */
  get isFailing(): boolean {
    const finished = [...this.updates.values()].filter(({ outcome }) => outcome !== 'compiling');
    return !this.isCutOff && finished.at(-1)?.error !== undefined;
  }

  isEdited(lastSave = this.lastSave()): boolean {
    return lastSave > this.loadedAt || [...this.updates.values()].some(({ files }) => files.length);
  }
}
