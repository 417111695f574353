export interface MetroModule {
  verboseName?: string;
  isInitialized: boolean;
  /** What it threw while it loaded. */
  error?: unknown;
  /** Runs the module. */
  factory?: (...args: unknown[]) => void;
  /** Each version of the module has its own. */
  dependencyMap?: unknown;
  publicModule: { exports: unknown };
}

interface MetroRequire {
  getModules?(): Map<number, MetroModule> | Record<string, MetroModule>;
}

/** Whether a module is one of the project's own files. */
export const isOwnModule = (name: string): boolean => name !== '' && !/(^|\/)node_modules\/|^\0|\?ctx=/.test(name);

/** A module's exports by name. Getters of CommonJS modules are left alone, because they may load further modules. */
export function eachExport(module: MetroModule, visit: (value: unknown, name: string) => void): void {
  const exports = module.publicModule.exports as Record<string, unknown> | null | undefined;
  if (!module.isInitialized || !exports) return;
  visit(exports, 'default');
  if (typeof exports !== 'object') return;
  for (const name of Object.keys(exports)) {
    try {
      visit(exports.__esModule ? exports[name] : Object.getOwnPropertyDescriptor(exports, name)?.value, name);
    } catch {
      // An export of a module in an import cycle can throw until that module has run.
    }
  }
}

/** Metro's module registry. It only reads modules that have run, because requiring one would run it. */
export class Modules {
  private readonly found = new Map<string, MetroModule>();
  private readonly byName = new Map<string, MetroModule>();

  constructor(private readonly global: Record<string, unknown>) {}

  each(visit: (name: string, module: MetroModule) => void): void {
    const registry = (this.global.__r as MetroRequire | undefined)?.getModules?.();
    const named = (module: MetroModule) => visit((module.verboseName ?? '').replace(/\\/g, '/'), module);
    if (registry instanceof Map) registry.forEach(named);
    else if (registry) Object.keys(registry).forEach((id) => named(registry[id] as MetroModule));
  }

  /** The React Refresh runtime that Metro's loader uses. */
  refreshRuntime<Runtime>(): Runtime | undefined {
    return this.global[`${(this.global.__METRO_GLOBAL_PREFIX__ as string | undefined) ?? ''}__ReactRefresh`] as
      Runtime | undefined;
  }

  byId(id: number): MetroModule | undefined {
    const registry = (this.global.__r as MetroRequire | undefined)?.getModules?.();
    return registry instanceof Map ? registry.get(id) : registry?.[id];
  }

  /** The module with exactly this path. */
  named(file: string): MetroModule | undefined {
    if (!this.byName.has(file)) this.each((name, module) => name === file && this.byName.set(file, module));
    return this.byName.get(file);
  }

  /** The exports of the module whose path ends with `suffix`. */
  exportsOf<Exports>(suffix: string): Exports | undefined {
    if (!this.found.has(suffix)) {
      this.each((name, module) => {
        if (name === suffix || name.endsWith(`/${suffix}`)) this.found.set(suffix, module);
      });
    }
    const module = this.found.get(suffix);
    return module?.isInitialized ? (module.publicModule.exports as Exports) : undefined;
  }

  /** React Native moved its modules from `module.exports` to `export default` one by one. */
  defaultOf<Value>(suffix: string): Value | undefined {
    const exports = this.exportsOf<{ default?: Value }>(suffix);
    return exports?.default ?? (exports as Value | undefined);
  }

  /** A package or project file by the name that an import would use. */
  require(name: string): unknown {
    const wanted = name.replace(/^\.\//, '');
    let best: { path: string; exports: unknown } | undefined;
    this.each((path, module) => {
      const bare = path.replace(/(\.(android|ios|native|web))?\.[cm]?[jt]sx?$/, '');
      const inPackage = bare.split(`node_modules/${wanted}/`)[1];
      const matches =
        [path, bare].some((form) => form === wanted || form.endsWith(`/${wanted}`)) ||
        /^((lib|dist|build|src|module|commonjs)\/)*index$/.test(inPackage ?? '');
      if (matches && module.isInitialized && (!best || path.length < best.path.length))
        best = { path, exports: module.publicModule.exports };
    });
    if (!best)
      throw new Error(`No loaded module matches "${name}". Use a package name or a path from the project root.`);
    return best.exports;
  }

  native<Module>(name: string): Module | undefined {
    const turbo = this.global.__turboModuleProxy as ((name: string) => Module | null) | undefined;
    const bridged = this.global.nativeModuleProxy as Record<string, Module | null> | undefined;
    return turbo?.(name) ?? bridged?.[name] ?? undefined;
  }

  nativeConstants<Constants>(moduleName: string): Partial<Constants> {
    return this.native<{ getConstants?(): Constants }>(moduleName)?.getConstants?.() ?? {};
  }
}
