import type { Hooks } from '../hooks.ts';
import { Listeners } from '../listeners.ts';
import { installHook, rootsInDocument } from '../web/react-roots.ts';
import type { Fiber } from './fiber.ts';

interface FiberRoot {
  current: Fiber;
}

interface DevToolsHook {
  renderers?: Map<number, { rendererPackageName?: string }>;
  getFiberRoots?(rendererId: number): Set<FiberRoot>;
  onCommitFiberRoot?(this: DevToolsHook, ...args: unknown[]): unknown;
}

const MAX_SEARCHED_FIBERS = 200_000;
/** Other renderers, such as Skia's, draw within one view. Their roots are not windows over the app. */
const MAKES_VIEWS = /^react-(native-renderer|dom)$/;

/** The app's React roots, through the DevTools hook that every development build has and that a page is given. */
export class ReactTree {
  readonly commits = new Listeners();

  constructor(
    private readonly global: Record<string, unknown>,
    private readonly hooks: Hooks,
  ) {
    if (typeof document !== 'undefined') installHook(global, hooks);
  }

  listen(): void {
    const hook = this.hook();
    if (!hook) return;
    const tell =
      (original?: DevToolsHook['onCommitFiberRoot']) =>
      (...args: unknown[]) => {
        const result = original?.apply(hook, args);
        this.commits.emit();
        return result;
      };
    if (hook.onCommitFiberRoot) this.hooks.wrap(hook, 'onCommitFiberRoot', tell);
    else this.hooks.set(hook, 'onCommitFiberRoot', 'value', tell);
  }

  /** Oldest first, which is also bottom first. */
  roots(): Fiber[] {
    const hook = this.hook();
    const roots: Fiber[] = [];
    hook?.renderers?.forEach(({ rendererPackageName }, id) => {
      if (MAKES_VIEWS.test(rendererPackageName ?? ''))
        hook.getFiberRoots?.(id).forEach((root) => roots.push(root.current));
    });
    return roots.length || typeof document === 'undefined' ? roots : rootsInDocument();
  }

  /** The first fiber at or under `root`, in document order, that passes `test`. */
  find(root: Fiber, test: (fiber: Fiber) => boolean): Fiber | undefined {
    const pending = [root];
    for (
      let visited = 0, fiber = pending.pop();
      fiber && visited < MAX_SEARCHED_FIBERS;
      visited++, fiber = pending.pop()
    ) {
      if (test(fiber)) return fiber;
      if (fiber.sibling && fiber !== root) pending.push(fiber.sibling);
      if (fiber.child) pending.push(fiber.child);
    }
    return undefined;
  }

  private hook(): DevToolsHook | undefined {
    return this.global.__REACT_DEVTOOLS_GLOBAL_HOOK__ as DevToolsHook | undefined;
  }
}
