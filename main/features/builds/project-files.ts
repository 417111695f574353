import { statSync } from 'node:fs';
import { readdir } from 'node:fs/promises';
import path from 'node:path';
import { ignoring } from '../../base/faults.ts';

export const MAX_SCANNED_FILES = 20_000;

const SKIPPED_FOLDERS = /^(\..*|node_modules|Pods|build|dist|coverage|DerivedData|vendor|web-build|__tests__)$/;
const SCRIPT = /\.([cm]?[jt]sx?|json|css)$/;
const NOT_FOR_THE_APP = /\.(d|test|spec)\.[jt]sx?$|(^|\/)(tsconfig|package-lock)\.json$/;
const NATIVE =
  /\.(java|kt|swift|mm?|h|cpp|gradle|kts|plist|pbxproj|podspec|entitlements)$|(^|\/)(Podfile|AndroidManifest\.xml|gradle\.properties)$/;
const CONFIG = /^((metro|babel|app|tailwind)\.config\.\w+|app\.json|package\.json|\.babelrc|\.env(\..+)?)$/;
/** A file or folder has gone, or is not ours to read. */
const UNREADABLE = ['ENOENT', 'ENOTDIR', 'EACCES', 'EPERM'];

export function savedAt(root: string, file: string): number {
  try {
    return statSync(path.resolve(root, file)).mtimeMs;
  } catch (error) {
    // A deleted file shows as a build error in whatever imports it.
    ignoring(...UNREADABLE)(error);
    return 0;
  }
}

export const isConfiguration = (file: string): boolean => CONFIG.test(file);

/** What an edit to a file outside the bundle needs, when it matters to the app at all. */
export function rebuildAdvice(file: string): string | undefined {
  if (NATIVE.test(file)) return 'native code needs the app to be built again';
  return isConfiguration(file) ? 'configuration needs a restart of Metro, then reload_app' : undefined;
}

/** The project's source, native and configuration files, relative to `root`. */
export async function listProjectFiles(root: string): Promise<{ files: string[]; isComplete: boolean }> {
  const files: string[] = [];
  let folders = [''];
  let seen = 0;
  while (folders.length && seen < MAX_SCANNED_FILES) {
    const level = await Promise.all(
      folders.map(async (folder) =>
        ((await readdir(path.join(root, folder), { withFileTypes: true }).catch(ignoring(...UNREADABLE))) ?? []).map(
          (entry) => ({
            entry,
            file: folder + entry.name,
          }),
        ),
      ),
    );
    folders = [];
    for (const { entry, file } of level.flat().slice(0, MAX_SCANNED_FILES - seen)) {
      seen++;
      if (entry.isDirectory() && !SKIPPED_FOLDERS.test(entry.name)) folders.push(`${file}/`);
      if (entry.isFile() && ((SCRIPT.test(file) && !NOT_FOR_THE_APP.test(file)) || rebuildAdvice(file)))
        files.push(file);
    }
  }
  return { files, isComplete: seen < MAX_SCANNED_FILES };
}
