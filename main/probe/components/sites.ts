import type { Site } from '../../../shared/probe/components.ts';
import { creationOf, jsxFrameOf, placedAs, type Fiber } from '../react/fiber.ts';
import type { ReactTree } from '../react/react-tree.ts';

/** Where elements were made. Every version of a hot module has the same URL, so a stack alone does not say which one it is from. */
export class Sites {
  private readonly updates: string[][] = [];
  /** The first update that each stack is older than. */
  private readonly olderThan = new WeakMap<Error, number>();

  constructor(private readonly react: ReactTree) {}

  willReplace(files: string[]): void {
    const update = this.updates.push(files) - 1;
    const mark = (stack?: Error | null) => stack && !this.olderThan.has(stack) && this.olderThan.set(stack, update);
    const markElements = (children: unknown): unknown =>
      Array.isArray(children)
        ? children.forEach(markElements)
        : mark((children as Partial<Fiber> | null | undefined)?._debugStack);
    // Before the first update every stack is from the bundle, whose versions the engine tells apart.
    if (update === 0) return;
    for (const root of this.react.roots())
      this.react.find(root, ({ _debugStack, memoizedProps }) => {
        mark(_debugStack);
        markElements(Array.isArray(memoizedProps) ? memoizedProps : memoizedProps?.children);
        return false;
      });
  }

  of(fiber: Fiber): Site | undefined {
    const creation = creationOf(placedAs(fiber));
    const frame = jsxFrameOf(creation);
    if (!creation || !frame) return undefined;
    const since = this.updates.slice(this.olderThan.get(creation) ?? this.updates.length);
    return { frame, editedSince: Array.from(new Set(([] as string[]).concat(...since))) };
  }
}
