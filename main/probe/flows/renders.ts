import type { ComponentRenders, Renders } from '../../../shared/probe/flows.ts';
import { uptimeMs } from '../builtins.ts';
import type { Authorship } from '../components/authorship.ts';
import { nameOf, sourceStackOf, type Fiber } from '../react/fiber.ts';
import type { ReactTree } from '../react/react-tree.ts';
import { causesOf } from './causes.ts';
import type { DebugFiber } from './debug-fiber.ts';

/** Function, class, forwardRef and simple memo. Any other memo has one of these as its child. */
const COMPONENT_TAGS = [0, 1, 11, 15];
const PERFORMED_WORK = 1;
const MAX_FIBERS_PER_COMMIT = 50_000;
const MAX_COMPONENTS = 2000;
/** An engine that went away cannot stop the recording. */
const MAX_RECORDING_MS = 30 * 60_000;

/** Counts renders by comparing each commit's tree with the one before, as React's own tools do. */
export class RenderRecorder {
  private readonly byType = new Map<unknown, ComponentRenders>();
  private readonly lastRoots = new Map<unknown, Fiber>();
  private commits = 0;
  private complete = true;
  private stopListening?: () => void;

  constructor(
    private readonly react: ReactTree,
    private readonly authorship: Authorship,
  ) {}

  /** Commits are about to pass unseen. */
  markIncomplete(): void {
    this.complete = false;
  }

  start(): void {
    this.take(true);
    this.authorship.update();
    const endsAt = uptimeMs() + MAX_RECORDING_MS;
    for (const root of this.react.roots()) this.lastRoots.set(root.stateNode, root);
    this.stopListening = this.react.commits.add(() => (uptimeMs() < endsAt ? this.onCommit() : this.take(true)));
  }

  take(stop: boolean): Renders {
    const taken = { commits: this.commits, complete: this.complete, components: Array.from(this.byType.values()) };
    this.byType.clear();
    this.commits = 0;
    this.complete = true;
    if (stop) {
      this.stopListening?.();
      this.lastRoots.clear();
    }
    return taken;
  }

  private onCommit(): void {
    this.commits++;
    for (const root of this.react.roots()) {
      if (this.lastRoots.get(root.stateNode) !== root) this.walk(root);
      this.lastRoots.set(root.stateNode, root);
    }
  }

  private walk(root: Fiber): void {
    const pending = [root];
    for (let visited = 0, fiber = pending.pop(); fiber; visited++, fiber = pending.pop()) {
      if (visited > MAX_FIBERS_PER_COMMIT) return void (this.complete = false);
      const before = fiber.alternate;
      if (COMPONENT_TAGS.includes(fiber.tag) && (!before || (fiber as DebugFiber).flags & PERFORMED_WORK))
        this.count(fiber as DebugFiber);
      // React shares the children of a subtree that it skipped, and their flags are left from an earlier commit.
      if (before?.child === fiber.child) continue;
      for (let child = fiber.child; child; child = child.sibling) pending.push(child);
    }
  }

  private count(fiber: DebugFiber): void {
    let entry = this.byType.get(fiber.type);
    if (!entry) {
      if (this.byType.size >= MAX_COMPONENTS) return void (this.complete = false);
      const name = nameOf(fiber.type) ?? 'Anonymous';
      entry = { name, renders: 0, causes: {}, isOwn: this.authorship.isOwn(fiber) };
      this.byType.set(fiber.type, entry);
    }
    const { child, selfBaseDuration } = fiber;
    const owner = child?._debugOwner;
    // An element that it made lies in its own file. For one that renders nothing, the place where it is used has to do.
    entry.stack ??= !child ? sourceStackOf(fiber) : owner?.type === fiber.type ? sourceStackOf(child) : undefined;
    entry.renders++;
    if (selfBaseDuration !== undefined) entry.selfMs = (entry.selfMs ?? 0) + selfBaseDuration;
    for (const cause of causesOf(fiber.alternate as DebugFiber | null, fiber))
      entry.causes[cause] = (entry.causes[cause] ?? 0) + 1;
  }
}
