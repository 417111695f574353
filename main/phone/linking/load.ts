import { mkdirSync } from 'node:fs';
import type { Library, Linked } from '../libraries/library.ts';
import type { NativeModules } from '../modules/host.ts';
import type { Run } from '../run/run.ts';
import { Generic } from './generic.ts';
import type { InstalledPackage, Manifest } from './manifest.ts';
import { findInstalled, fits, isWithin, versionProblem } from './match.ts';
import { OWN_CODE } from './packages.ts';
import { CONFIG_FILE } from './config-file.ts';

export interface Natives {
  modules: NativeModules;
  expoModules: NativeModules;
}

function linkedTo(run: Run, name: string, installed?: InstalledPackage): Linked {
  const { js, storage } = run;
  return {
    version: installed?.version,
    folder: installed?.folder,
    expo: run.expoClasses,
    emitExpo: (module, event, payload) => js.post(() => js.global.expo?.modules[module]?.emit(event, js.copy(payload))),
    dataFolder() {
      const folder = storage.hostPath(`${storage.appFolder}/libraries/${name === OWN_CODE ? '_app' : name}`);
      mkdirSync(folder, { recursive: true });
      return folder;
    },
  };
}

async function load(run: Run, library: Library, natives: Natives, installed?: InstalledPackage): Promise<void> {
  const linked = linkedTo(run, library.package, installed);
  const { widgets } = library;
  Object.assign(natives.modules, await library.modules?.(run, linked));
  Object.assign(natives.expoModules, await library.expoModules?.(run, linked));
  Object.assign(run.widgets, typeof widgets === 'function' ? await widgets(run, linked) : widgets);
  for (const [name, { props, events }] of Object.entries(library.views ?? {})) {
    const declared = run.views.get(name);
    run.views.set(name, { props: { ...declared?.props, ...props }, events: [...(declared?.events ?? []), ...events] });
  }
}

/** Gives every declared module, class and object the members that no library has written. */
function addGenerics(run: Run, manifest: Manifest, libraries: readonly Library[], natives: Natives): void {
  for (const [name, declared] of Object.entries(manifest.packages)) {
    const problem = versionProblem(name, manifest, libraries);
    if (problem) run.log('W', 'VirtualPhone', problem);
    const advice = (owner: string) => problem ?? `It belongs to ${name}. Give ${owner} a stand-in in ${CONFIG_FILE}.`;
    const isServed = libraries.some((library) => library.package === name && !library.isPartial);
    const generic = new Generic(run, declared, advice, isServed);
    for (const [module, spec] of Object.entries(declared.modules))
      natives.modules[module] = generic.module(module, spec, natives.modules[module]);
    for (const [module, spec] of Object.entries(declared.expoModules))
      natives.expoModules[module] = generic.expoModule(module, spec, natives.expoModules[module]);
    for (const [object, type] of Object.entries(declared.hybridObjects)) {
      const create = run.hybridObjects.get(object);
      run.hybridObjects.set(object, () => generic.hybridObject(type, create?.()));
    }
  }
}

/**
 * Adds to React Native's own modules what a native build of the project would have: the phone's libraries that fit its
 * packages, then the project's stand-ins, then generic members for the rest. With no manifest, every library is loaded.
 */
export async function loadLibraries(run: Run, core: NativeModules, builtIn: readonly Library[], standIns: Library[]) {
  const { manifest, plan } = run;
  const natives: Natives = { modules: core, expoModules: {} };
  for (const { views } of Object.values(manifest?.packages ?? {}))
    for (const [name, view] of Object.entries(views)) run.views.set(name, view);
  for (const library of builtIn) {
    const installed = manifest?.packages[library.package];
    if (!manifest || fits(library, manifest)) await load(run, library, natives, installed);
    // A fork, or a copy in the app's own code, keeps the names of the views.
    else if (!installed && typeof library.widgets === 'object')
      for (const [name, widget] of Object.entries(library.widgets)) run.widgets[name] ??= widget;
  }
  for (const library of standIns) {
    const project = plan.project ?? '';
    const isOwn = library.package === OWN_CODE;
    const installed = isOwn
      ? undefined
      : (manifest?.packages[library.package] ?? findInstalled(library.package, project));
    if (isOwn || (installed && isWithin(installed.version, library.versions)))
      await load(run, library, natives, installed);
  }
  if (manifest) addGenerics(run, manifest, [...builtIn, ...standIns], natives);
  return natives;
}
