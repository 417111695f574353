import path from 'node:path';
import type { Inputs } from '../inputs.ts';
import type { Declarations, Manifest, NativePackage } from '../manifest.ts';
import { findPackages, OWN_CODE, type FoundPackage } from '../packages.ts';
import { codegenParsers, readCodegen } from './codegen.ts';
import { readExpo } from './expo.ts';
import { readNitro } from './nitro.ts';
import { readReactMethods } from './react-methods.ts';
import { Results } from './results.ts';
import { Source } from './source.ts';

/** Where packages keep their Gradle project. */
const ANDROID_FOLDERS = ['android', 'platforms/android', 'lib/android', 'src/android', 'binding/android'];
/** The phone is these packages' native side, so only their versions matter. */
const FRAMEWORKS = new Set(['react-native', 'expo-modules-core']);

const noDeclarations = (): Declarations => ({
  modules: {},
  expoModules: {},
  hybridTypes: {},
  hybridObjects: {},
  views: {},
});

function androidFolderOf({ name, folder, json }: FoundPackage, inputs: Inputs): string | undefined {
  const isForReactNative = 'react-native' in { ...json.peerDependencies };
  const places = name === OWN_CODE ? ['android/app'] : ANDROID_FOLDERS.slice(0, isForReactNative ? undefined : 1);
  return places.map((place) => path.join(folder, place)).find((place) => inputs.exists(place));
}

function androidSources(found: FoundPackage, inputs: Inputs): Source[] {
  const gradle = FRAMEWORKS.has(found.name) ? undefined : androidFolderOf(found, inputs);
  // Most have `src` right there; some have a Gradle module in between.
  const modules = gradle ? [gradle, ...inputs.entries(gradle).map((entry) => path.join(gradle, entry.name))] : [];
  const files = modules.flatMap((module) => inputs.files(path.join(module, 'src'), /\.(kt|java)$/));
  return files.map((file) => new Source(file, inputs.text(file)));
}

/** Reads the native interface of every package of a project. */
export function readManifest(project: string, inputs: Inputs): Manifest {
  const manifest: Manifest = { packages: {}, absent: [], skipped: [] };
  const parserFor = codegenParsers(project);
  const all = findPackages(project, inputs, manifest);
  const parents = new Map<FoundPackage, Source[]>();
  function parentSources(found: FoundPackage): Source[] {
    if (!parents.has(found)) parents.set(found, androidSources(found, inputs));
    return parents.get(found)!;
  }

  function readPackage(found: FoundPackage): NativePackage | undefined {
    const { name, folder, json } = found;
    const has = (file: string) => inputs.exists(path.join(folder, file));
    const gradle = androidFolderOf(found, inputs);
    const isIosOnly = () => has('ios') && !has('cpp') && name !== OWN_CODE;
    if (!gradle && !FRAMEWORKS.has(name) && (!json.codegenConfig || isIosOnly())) return undefined;
    inputs.watch(path.join(folder, 'package.json'));
    const hasCpp = Boolean(gradle && inputs.exists(path.join(gradle, 'CMakeLists.txt')));
    const linked = { version: String(json.version ?? '0.0.0'), folder, hasCpp, ...noDeclarations() };
    if (FRAMEWORKS.has(name)) return linked;
    try {
      const needed = (other: FoundPackage) => other.name in { ...json.dependencies, ...json.peerDependencies };
      const sources = {
        folder,
        inputs,
        android: androidSources(found, inputs),
        inherited: () => all.filter(needed).flatMap(parentSources),
        results: new Results(folder, inputs),
        declared: linked,
      };
      readReactMethods(sources);
      // A spec's types are more exact than annotations, and replace them.
      readCodegen(sources, json, parserFor);
      readExpo(sources);
      readNitro(sources);
      return linked;
    } catch (error) {
      manifest.skipped.push({ package: name, problem: (error as Error).message });
      // A library of the phone's own needs only the version.
      return { ...linked, ...noDeclarations() };
    }
  }

  for (const found of all) {
    const linked = readPackage(found);
    if (linked) manifest.packages[found.name] = linked;
  }
  return manifest;
}
