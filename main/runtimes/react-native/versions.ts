import { readFileSync } from 'node:fs';
import { createRequire } from 'node:module';
import path from 'node:path';
import { minorOf } from '../../../shared/react-native.ts';
import { hasCode } from '../../base/errors.ts';

export const HERMES_CRASH_VERSIONS =
  'React Native 0.84 to 0.86.2, and earlier ones that opt in to Hermes V1; whether 0.86.3 and later have the fix is not known';

/** Whether a version runs Hermes V1 by default, and so may have facebook/hermes#2118. */
export const mayHaveHermesCrash = (version: string): boolean => (minorOf(version) ?? 0) >= 84;

/** The React Native that a project has installed, if its folder is on this machine. */
export function installedVersion(projectRoot: string): string | undefined {
  try {
    const manifest = createRequire(path.resolve(projectRoot, 'index.js')).resolve('react-native/package.json');
    return (JSON.parse(readFileSync(manifest, 'utf8')) as { version?: string }).version;
  } catch (error) {
    if (hasCode(error, 'MODULE_NOT_FOUND')) return undefined;
    throw error;
  }
}
