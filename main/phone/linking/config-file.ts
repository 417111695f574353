import { spawnSync } from 'node:child_process';
import path from 'node:path';
import { pathToFileURL } from 'node:url';
import validRange from 'semver/ranges/valid.js';
import { OWN_CODE } from './packages.ts';

export const CONFIG_FILE = 'appglass.phone.mjs';
export const SECTIONS = ['modules', 'expoModules', 'hybridObjects', 'views'] as const;

/** Stand-ins by native name, each an object or a function that returns one. */
export type StandIns = Record<(typeof SECTIONS)[number], Record<string, unknown>> & {
  package: string;
  versions: string;
};

const FORMAT_VERSIONS = [1, 2];

export const isRecord = (value: unknown): value is Record<string, unknown> =>
  typeof value === 'object' && value !== null && !Array.isArray(value);

/** The project's `appglass.phone.mjs`. Every failure names the file, and the line where one is known. */
export class ConfigFile {
  constructor(readonly file: string) {}

  refuse(problem: string, line?: string): never {
    throw new Error(`${this.file}${line ? `:${line}` : ''}: ${problem}`);
  }

  /** Runs code of the file's. */
  async attempt<T>(work: () => T): Promise<Awaited<T>> {
    try {
      return await work();
    } catch (error) {
      return this.refuse(String(error), this.#lineOf(error));
    }
  }

  /** Its libraries, and then what it has outside any. Each run is a new thread, so a reload picks up an edit. */
  async read(): Promise<StandIns[]> {
    const { default: config } = (await this.attempt(() => import(pathToFileURL(this.file).href))) as {
      default?: unknown;
    };
    if (!isRecord(config))
      return this.refuse('its default export must be an object such as { version: 2, modules: {} }.');
    const { version = 1, libraries = [] } = config;
    if (!FORMAT_VERSIONS.includes((version ?? 1) as number))
      this.refuse(`this Appglass reads versions ${FORMAT_VERSIONS.join(' and ')}, not ${JSON.stringify(version)}.`);
    if (!Array.isArray(libraries)) return this.refuse('libraries must be a list.');
    return [
      ...libraries.map((library: unknown, index) => this.#library(library, `libraries[${index}]`)),
      { ...this.#sections(config, '', ['version', 'libraries']), package: OWN_CODE, versions: '*' },
    ];
  }

  #library(library: unknown, place: string): StandIns {
    if (!isRecord(library) || typeof library.package !== 'string' || !/^(@[\w.-]+\/)?\w[\w.-]*$/.test(library.package))
      return this.refuse(`${place} must be an object with the name of its package, such as { package: 'acme-maps' }.`);
    const { versions = '*' } = library;
    if (typeof versions !== 'string' || !validRange(versions))
      return this.refuse(`${place}.versions must be a range such as '>=2 <4'.`);
    return { ...this.#sections(library, `${place}.`, ['package', 'versions']), package: library.package, versions };
  }

  #sections(owner: Record<string, unknown>, prefix: string, otherKeys: string[]) {
    const keys = [...otherKeys, ...SECTIONS];
    const unknown = Object.keys(owner).find((key) => !keys.includes(key));
    if (unknown) this.refuse(`unknown key "${prefix}${unknown}"; the keys are ${keys.join(', ')}.`);
    const sections = SECTIONS.map((key) => {
      const section = owner[key] ?? {};
      if (!isRecord(section)) return this.refuse(`${prefix}${key} must be an object of stand-ins by name.`);
      for (const [name, standIn] of Object.entries(section))
        if (!isRecord(standIn) && typeof standIn !== 'function')
          this.refuse(`${prefix}${key}.${name} must be an object, or a function that returns one.`);
      return [key, section];
    });
    return Object.fromEntries(sections) as Omit<StandIns, 'package' | 'versions'>;
  }

  /** Node gives a module's syntax error no place, but its `--check` does. */
  #lineOf(error: unknown): string | undefined {
    const lineIn = (text = '') => /^:(\d+)/.exec(text.split(path.basename(this.file))[1] ?? '')?.[1];
    if (!(error instanceof Error)) return undefined;
    const check = () => spawnSync(process.execPath, ['--check', this.file], { encoding: 'utf8' }).stderr;
    return lineIn(error.stack) ?? (error instanceof SyntaxError ? lineIn(check()) : undefined);
  }
}
