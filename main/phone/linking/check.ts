import { existsSync } from 'node:fs';
import path from 'node:path';
import { LIBRARIES } from '../libraries/index.ts';
import { CONFIG_FILE, ConfigFile, SECTIONS, type StandIns } from './config-file.ts';
import { frameworkProblem, frameworkWarnings } from './frameworks.ts';
import { link } from './link.ts';
import type { Manifest, NativePackage } from './manifest.ts';
import { fits, versionProblem } from './match.ts';
import { OWN_CODE } from './packages.ts';

/** What stands between a project and the phone, as far as its packages and config tell. */
export interface Findings {
  /** Each of these keeps the app from booting. */
  blockers: string[];
  warnings: string[];
  /** The packages that the phone or a stand-in has code for. */
  served: string[];
  /** The rest, with the native names of what they declare. */
  lacking: { package: string; modules: string[]; views: string[]; isPartial: boolean }[];
}

/** How a library has its C++ put functions into the app's global. It does that as it is imported. */
const INSTALLS = /^(install|inject|initiali[sz]e$|init$)/;

function installerIn({ hasCpp, modules }: NativePackage, names: string[]): string | undefined {
  const methods = names.flatMap((name) =>
    Object.entries(modules[name]?.methods ?? {}).map((entry) => [name, ...entry] as const),
  );
  const found = hasCpp ? methods.find(([, method, { isAsync }]) => INSTALLS.test(method) && !isAsync) : undefined;
  return found && `${found[0]}.${found[1]}`;
}

function addPackages(findings: Findings, manifest: Manifest, standIns: StandIns[]): void {
  const active = standIns.filter((each) => each.package === OWN_CODE || fits(each, manifest));
  const supplied = new Set(active.flatMap((each) => SECTIONS.flatMap((section) => Object.keys(each[section]))));
  const unsupplied = (...tables: object[]) => tables.flatMap(Object.keys).filter((name) => !supplied.has(name));
  for (const [name, declared] of Object.entries(manifest.packages).sort(([a], [b]) => a.localeCompare(b))) {
    const label = name === OWN_CODE ? name : `${name} ${declared.version}`;
    const libraries = LIBRARIES.filter((library) => library.package === name && fits(library, manifest));
    const tables = [declared.modules, declared.expoModules, declared.hybridObjects];
    const [modules, views] = [unsupplied(...tables), unsupplied(declared.views)];
    const declaresAny = [...tables, declared.views].some((table) => Object.keys(table).length);
    if (libraries.some(({ isPartial }) => !isPartial) || (declaresAny && !modules.length && !views.length)) {
      findings.served.push(label);
      continue;
    }
    const problem = versionProblem(name, manifest, [...LIBRARIES, ...active]);
    const installer = libraries.length ? undefined : installerIn(declared, modules);
    if (installer)
      findings.blockers.push(
        `${label} throws when it is imported, because ${installer} needs its C++. ${problem ?? `Give it a stand-in in ${CONFIG_FILE}.`}`,
      );
    else if (problem) findings.warnings.push(problem);
    if (declaresAny && !installer)
      findings.lacking.push({ package: label, modules, views, isPartial: libraries.length > 0 });
  }
}

export async function checkProject(project: string, cacheFolder: string): Promise<Findings> {
  const manifest = link(project, cacheFolder);
  const findings: Findings = { blockers: [], warnings: [], served: [], lacking: [] };
  const { blockers, warnings } = findings;
  const tooOld = frameworkProblem(manifest);
  if (tooOld) blockers.push(tooOld);
  else warnings.push(...frameworkWarnings(manifest));
  if (manifest.absent.length)
    blockers.push(`Not installed: ${manifest.absent.join(', ')}. Install the project's packages.`);
  for (const skipped of manifest.skipped) warnings.push(`Skipped ${skipped.package}: ${skipped.problem}`);
  const file = path.join(project, CONFIG_FILE);
  const standIns = existsSync(file)
    ? await new ConfigFile(file).read().catch((error: Error) => void blockers.push(error.message))
    : [];
  addPackages(findings, manifest, standIns ?? []);
  return findings;
}
