import type { Library, Linked } from '../libraries/library.ts';
import { hybrid } from '../libraries/nitro.ts';
import type { NativeModule, NativeModules } from '../modules/host.ts';
import type { JsContext } from '../run/js-context.ts';
import type { Run } from '../run/run.ts';
import { ConfigFile, isRecord, type SECTIONS, type StandIns } from './config-file.ts';
import { asWidget, specOf } from './stand-in-views.ts';

type Section = (typeof SECTIONS)[number];

/** Own members and inherited ones, so that a module may be an instance of a class. */
function membersOf(module: object | null): string[] {
  if (!module || module === Object.prototype) return [];
  const own = Object.getOwnPropertyNames(module).filter((name) => name !== 'constructor');
  return [...membersOf(Object.getPrototypeOf(module) as object | null), ...own];
}

/** A stand-in's promises become the app's own, so that an unhandled rejection is the app's too. */
function adopt(js: JsContext, module: NativeModule): NativeModule {
  const adopted: NativeModule = {};
  for (const name of membersOf(module)) {
    const member = module[name];
    const isMethod = typeof member === 'function' && !/^[A-Z]/.test(name);
    const method = (...args: unknown[]) => {
      const result: unknown = Reflect.apply(member as () => unknown, module, args);
      return result instanceof Promise ? js.promise(() => result) : result;
    };
    const live = { get: () => module[name], set: (value: unknown) => void (module[name] = value) };
    const descriptor = isMethod ? { value: method, writable: true } : live;
    Object.defineProperty(adopted, name, { enumerable: true, configurable: true, ...descriptor });
  }
  return adopted;
}

/** What a stand-in's function is given. The manual lists these. */
function toolsFor(run: Run, linked: Linked, section: Section, name: string): object {
  const { js, ui, storage } = run;
  return {
    emit: section === 'expoModules' ? linked.emitExpo.bind(linked, name) : js.emit,
    global: js.global,
    copy: js.copy,
    version: linked.version,
    expo: linked.expo,
    get dataFolder() {
      return linked.dataFolder();
    },
    hostPath: (location: string) => storage.hostPath(location),
    phone: () => structuredClone(ui.handset.config),
    onPhoneChange: (listener: () => void) => void ui.on('configuration', () => js.enter(listener)),
    requestPermission: (permission: string) => run.requestPermission(permission),
  };
}

function asLibrary(config: ConfigFile, standIns: StandIns): Library {
  async function create(run: Run, linked: Linked, section: Section): Promise<[string, NativeModule][]> {
    const created: [string, NativeModule][] = [];
    for (const [name, definition] of Object.entries(standIns[section])) {
      const make = definition as (tools: object) => unknown;
      const made = isRecord(definition)
        ? definition
        : await config.attempt(() => make(toolsFor(run, linked, section, name)));
      if (!isRecord(made))
        return config.refuse(`${section}.${name} must be an object, or a function that returns one.`);
      created.push([name, made]);
    }
    return created;
  }
  const modules = async (run: Run, linked: Linked, section: Section): Promise<NativeModules> =>
    Object.fromEntries((await create(run, linked, section)).map(([name, module]) => [name, adopt(run.js, module)]));
  const views: NonNullable<Library['views']> = {};
  return {
    package: standIns.package,
    versions: standIns.versions,
    views,
    async modules(run, linked) {
      for (const [name, members] of Object.entries(await modules(run, linked, 'hybridObjects')))
        run.hybridObjects.set(name, () => hybrid(name, members));
      return modules(run, linked, 'modules');
    },
    expoModules: (run, linked) => modules(run, linked, 'expoModules'),
    async widgets(run, linked) {
      const widgets = (await create(run, linked, 'views')).map(([name, view]) => {
        views[name] = specOf(view, (problem) => config.refuse(`views.${name}.${problem}`));
        return [name, asWidget(run, name, view)] as const;
      });
      return Object.fromEntries(widgets);
    },
  };
}

/** The project's own JS in place of native code. */
export async function loadStandIns(file: string | undefined): Promise<Library[]> {
  if (!file) return [];
  const config = new ConfigFile(file);
  return (await config.read()).map((standIns) => asLibrary(config, standIns));
}
