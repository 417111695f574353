import { createHash } from 'node:crypto';
import { existsSync, readFileSync } from 'node:fs';
import { withPlainLineEnds } from '../../base/checksum.ts';
import { describeError, hasCode } from '../../base/errors.ts';
import { packagePath } from '../../base/package.ts';
import { savedBytes, saveFile, type SaveRule } from '../../base/user-files.ts';
import type { Written } from './setup.ts';

/** The skill of Appglass 0.1.0, which has no checksum in it. */
const FIRST_SKILL_SHA256 = '01024d6ddc2200906539c544c14e3b87a8cdfea58188524280593b2f0ebfbc69';

const SKILL_FILE: SaveRule = {
  format: 'markup',
  mayReplace: (existing) =>
    createHash('sha256').update(withPlainLineEnds(existing)).digest('hex') === FIRST_SKILL_SHA256,
  isShared: true,
  hint: "To get this version's skill in its place, delete it and run this again.",
};

/** A skill that the user has edited stays, and that is no failure. */
export function installSkill(file: string): Written {
  const skill = readFileSync(packagePath('resources', 'skill', 'SKILL.md'));
  if (existsSync(file) && withPlainLineEnds(readFileSync(file)).equals(savedBytes(file, skill, SKILL_FILE)))
    return { file, changed: false };
  try {
    saveFile(file, skill, SKILL_FILE);
    return { file, changed: true };
  } catch (error) {
    if (!hasCode(error, 'exists')) throw error;
    return { file, changed: false, kept: describeError(error) };
  }
}
