import { readdirSync, readFileSync, statSync, type Dirent } from 'node:fs';
import path from 'node:path';

/** Folders that no build compiles: other packages, tests, output, and the variants for release builds. */
const NOT_SOURCE = /^(node_modules|\..*|__\w+__|test\w*|\w+Test\w*|release|disableInRelease|examples?)$/;
/** No hand-written interface is this large. */
const MAX_SOURCE_BYTES = 2_000_000;

const isGone = (error: unknown) => /^(ENOENT|ENOTDIR|ELOOP)$/.test((error as NodeJS.ErrnoException).code ?? '');

function unlessGone<T>(work: () => T): T | undefined {
  try {
    return work();
  } catch (error) {
    if (isGone(error)) return undefined;
    throw error;
  }
}

/** Changes when the file is written or replaced, or when a folder gains or loses an entry. */
export function stampOf(file: string): string {
  const stats = unlessGone(() => statSync(file, { throwIfNoEntry: false }));
  return stats ? `${stats.ino}:${stats.size}:${stats.ctimeMs}` : '';
}

/** Reads files, and remembers the state of those whose change must outdate what was made from them. */
export class Inputs {
  readonly stamps: Record<string, string> = {};

  watch(file: string): void {
    this.stamps[file] ??= stampOf(file);
  }

  exists(file: string): boolean {
    this.#watchIfLocal(file);
    return stampOf(file) !== '';
  }

  /** Empty if there is no such file. */
  text(file: string): string {
    this.#watchIfLocal(file);
    const bytes = unlessGone(() => (statSync(file).size > MAX_SOURCE_BYTES ? undefined : readFileSync(file)));
    return new TextDecoder().decode(bytes);
  }

  json<T>(file: string): T | undefined {
    const text = this.text(file);
    try {
      return text ? ((JSON.parse(text) as T | null) ?? undefined) : undefined;
    } catch (cause) {
      throw new Error(`its ${path.basename(file)} is not valid JSON`, { cause });
    }
  }

  entries(folder: string): Dirent[] {
    this.#watchIfLocal(folder);
    return unlessGone(() => readdirSync(folder, { withFileTypes: true })) ?? [];
  }

  /** The source files under a folder whose names fit. */
  files(folder: string, names: RegExp): string[] {
    return this.entries(folder).flatMap((entry) => {
      const file = path.join(folder, entry.name);
      if (entry.isDirectory()) return NOT_SOURCE.test(entry.name) ? [] : this.files(file, names);
      return names.test(entry.name) ? [file] : [];
    });
  }

  /** What lies in node_modules changes with an install, which shows in the lockfile and in each package.json. */
  #watchIfLocal(file: string): void {
    if (!file.includes(`${path.sep}node_modules${path.sep}`)) this.watch(file);
  }
}
