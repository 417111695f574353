import { existsSync, mkdirSync } from 'node:fs';
import satisfies from 'semver/functions/satisfies.js';
import type { Library, Linked } from '../libraries/library.ts';
import type { NativeModules } from '../modules/host.ts';
import type { Run } from '../run/run.ts';
import { findPackage, type InstalledPackage } from './packages.ts';

export interface Natives {
  modules: NativeModules;
  expoModules: NativeModules;
}

function link(run: Run, name: string, installed?: InstalledPackage): Linked {
  const { js, storage } = run;
  return {
    ...installed,
    expo: run.expoClasses,
    emitExpo: (module, event, payload) => js.post(() => js.global.expo?.modules[module]?.emit(event, js.copy(payload))),
    dataFolder() {
      const folder = storage.hostPath(`${storage.appFolder}/libraries/${name}`);
      mkdirSync(folder, { recursive: true });
      return folder;
    },
  };
}

/** Loads the libraries that match the project's packages, or all of them if its folder is out of sight. Later ones win. */
export async function loadLibraries(run: Run, libraries: readonly Library[]): Promise<Natives> {
  const { project } = run.plan;
  const isVisible = project !== undefined && existsSync(project);
  const natives: Natives = { modules: {}, expoModules: {} };
  for (const library of libraries) {
    const installed = isVisible ? findPackage(library.package, project) : undefined;
    const matches = installed && satisfies(installed.version, library.versions, { includePrerelease: true });
    const { widgets } = library;
    // A fork, or a copy in the app's own code, keeps the names of the views.
    if (!installed && typeof widgets === 'object')
      for (const [name, widget] of Object.entries(widgets)) run.widgets[name] ??= widget;
    if (isVisible && !matches) continue;
    const linked = link(run, library.package, installed);
    Object.assign(natives.modules, await library.modules?.(run, linked));
    Object.assign(natives.expoModules, await library.expoModules?.(run, linked));
    Object.assign(run.widgets, typeof widgets === 'function' ? await widgets(run, linked) : widgets);
  }
  return natives;
}
