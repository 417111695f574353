import { spawnSync } from 'node:child_process';
import path from 'node:path';
import { pathToFileURL } from 'node:url';
import type { NativeModule, NativeModules } from '../modules/host.ts';
import type { Run } from './run.ts';

export interface StandIns {
  modules: NativeModules;
  expoModules: NativeModules;
}

const FORMAT_VERSION = 1;
const KEYS = ['version', 'modules', 'expoModules'];
const isRecord = (value: unknown): value is Record<string, unknown> =>
  typeof value === 'object' && value !== null && !Array.isArray(value);

/** The line of the file that an error comes from. Node gives a module's syntax error no place, but its `--check` does. */
function lineOf(error: unknown, file: string): string | undefined {
  const lineIn = (text = '') => /^:(\d+)/.exec(text.split(path.basename(file))[1] ?? '')?.[1];
  if (!(error instanceof Error)) return undefined;
  return (
    lineIn(error.stack) ??
    (error instanceof SyntaxError
      ? lineIn(spawnSync(process.execPath, ['--check', file], { encoding: 'utf8' }).stderr)
      : undefined)
  );
}

/** Own members and inherited ones, so that a module may be an instance of a class. */
function membersOf(module: object | null): string[] {
  if (!module || module === Object.prototype) return [];
  const own = Object.getOwnPropertyNames(module).filter((name) => name !== 'constructor');
  return [...membersOf(Object.getPrototypeOf(module) as object | null), ...own];
}

/** The project's own JS in place of native modules. Each run imports the file afresh, so a reload picks up an edit. */
export async function loadStandIns({ plan: { configFile }, js }: Run): Promise<StandIns> {
  if (!configFile) return { modules: {}, expoModules: {} };
  const refuse = (problem: string, line?: string): never => {
    throw new Error(`${configFile}${line ? `:${line}` : ''}: ${problem}`);
  };
  const attempt = async <T>(work: () => T): Promise<Awaited<T>> => {
    try {
      return await work();
    } catch (error) {
      return refuse(String(error), lineOf(error, configFile));
    }
  };
  const { default: config } = (await attempt(() => import(pathToFileURL(configFile).href))) as { default?: unknown };
  if (!isRecord(config)) return refuse('its default export must be an object such as { version: 1, modules: {} }.');
  if ((config.version ?? FORMAT_VERSION) !== FORMAT_VERSION)
    refuse(`this Appglass reads version ${FORMAT_VERSION}, not ${JSON.stringify(config.version)}.`);
  const unknown = Object.keys(config).find((key) => !KEYS.includes(key));
  if (unknown) refuse(`unknown key "${unknown}"; the keys are ${KEYS.join(', ')}.`);

  async function section(key: string, definitions: unknown = {}): Promise<NativeModules> {
    if (!isRecord(definitions)) return refuse(`${key} must be an object of modules by name.`);
    const modules: NativeModules = {};
    for (const [name, definition] of Object.entries(definitions)) {
      const emit =
        key === 'modules'
          ? js.emit
          : (event: string, payload: unknown) =>
              js.post(() => js.global.expo?.modules[name]?.emit(event, js.copy(payload)));
      const module: unknown =
        typeof definition === 'function'
          ? await attempt(() => (definition as (tools: object) => unknown)({ emit }))
          : definition;
      modules[name] = isRecord(module)
        ? adopt(module)
        : refuse(`${key}.${name} must be an object, or a function that returns one.`);
    }
    return modules;
  }

  /** A stand-in's promises become the app's own, so that an unhandled rejection is the app's too. */
  function adopt(module: NativeModule): NativeModule {
    const adopted = (member: unknown) =>
      typeof member !== 'function'
        ? member
        : (...args: unknown[]) => {
            const result: unknown = Reflect.apply(member, module, args);
            return result instanceof Promise ? js.promise(() => result) : result;
          };
    const isClass = (name: string) => /^[A-Z]/.test(name);
    return Object.fromEntries(
      membersOf(module).map((name) => [name, isClass(name) ? module[name] : adopted(module[name])]),
    );
  }

  return {
    modules: await section('modules', config.modules),
    expoModules: await section('expoModules', config.expoModules),
  };
}
