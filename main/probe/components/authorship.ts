import type { OwnLines } from '../../../shared/probe/components.ts';
import { eachExport, isOwnModule, type Modules } from '../modules.ts';
import { isWrapper, jsxFrameOf, nameOf, placedAs, TAG, type Fiber } from '../react/fiber.ts';
import type { ReactTree } from '../react/react-tree.ts';
import { isObject } from '../data.ts';

interface RefreshRuntime {
  getFamilyByType?(type: unknown): unknown;
}

const MAX_SEARCHED_FOR_OUTPUT = 200;
const POSITION = /https?:\/\/[^/]+(\S*?\.bundle)(\S*):(\d+):\d+\)?$/;

/** The first element that a component's own render made, from React 19.1 on. */
export function outputOf(component: Fiber, react: ReactTree): Fiber | undefined {
  let searched = 0;
  const isOutput = ({ _debugOwner: owner, _debugStack }: Fiber) =>
    Boolean(_debugStack && owner && (owner === component || owner === component.alternate));
  const found = react.find(component, (fiber) => isOutput(fiber) || ++searched > MAX_SEARCHED_FOR_OUTPUT);
  return found && isOutput(found) ? found : undefined;
}

/**
 * Tells the app's own components from those of libraries, never by name. An exported one belongs to the module that exports
 * it. Any other is the app's if Fast Refresh registered it, or if its JSX lies in the app's lines of the bundle.
 */
export class Authorship {
  ownLines?: OwnLines;
  private readonly byPosition = new WeakMap<object, boolean>();
  private readonly scanned = new WeakSet();
  private readonly ofLibraries = new WeakSet();
  private readonly files = new WeakMap<object, string>();

  constructor(
    private readonly modules: Modules,
    private readonly react: ReactTree,
  ) {}

  /** Takes in the modules that have run since the last time. */
  update(): void {
    this.modules.each((file, module) => {
      const { exports } = module.publicModule;
      if (!module.isInitialized || !isObject(exports) || this.scanned.has(exports)) return;
      this.scanned.add(exports);
      const isOwn = isOwnModule(file);
      const note = (value: unknown): void => {
        if (!isObject(value)) return;
        const own = (key: string): unknown => Object.getOwnPropertyDescriptor(value, key)?.value;
        if (!isOwn) this.ofLibraries.add(value);
        // An index file only passes on what another defines.
        else if (!this.files.has(value) || /(^|\/)index\.\w+$/.test(this.files.get(value) ?? ''))
          this.files.set(value, file);
        if (own('$$typeof')) note(own('render') ?? own('type'));
      };
      eachExport(module, note);
    });
  }

  isLibraryExport(value: object): boolean {
    return this.ofLibraries.has(value);
  }

  fileOf({ type }: Fiber): string | undefined {
    return isObject(type) && !this.ofLibraries.has(type) ? this.files.get(type) : undefined;
  }

  isOwn(fiber: Fiber | null | undefined): boolean {
    const type = fiber?.type;
    if (!fiber || !isObject(type) || this.ofLibraries.has(type)) return false;
    const refresh = this.modules.refreshRuntime<RefreshRuntime>();
    if (!refresh?.getFamilyByType) return !isWrapper(nameOf(type) ?? 'View');
    if (this.files.has(type) || refresh.getFamilyByType(type) !== undefined) return true;
    const byPosition = this.byPosition.get(type) ?? this.rendersInOwnFile(fiber);
    if (byPosition !== undefined) this.byPosition.set(type, byPosition);
    // Fast Refresh does not register classes.
    return byPosition ?? (fiber.tag === TAG.classComponent && this.isOwn(placedAs(fiber)._debugOwner));
  }

  private rendersInOwnFile(fiber: Fiber): boolean | undefined {
    const frame = jsxFrameOf(outputOf(fiber, this.react)?._debugStack ?? undefined);
    const [, path, query = '', line] = POSITION.exec(frame ?? '') ?? [];
    if (path && query.includes('shallow=true')) return isOwnModule(path);
    if (!path || path !== this.ownLines?.bundlePath) return undefined;
    return this.ownLines.ranges.some(([first, last]) => first <= Number(line) && Number(line) <= last);
  }
}
