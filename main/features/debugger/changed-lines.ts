import { execFile } from 'node:child_process';
import { promisify } from 'node:util';
import type { Call } from '../../base/call.ts';
import { ToolError } from '../../base/errors.ts';
import type { Programs } from '../../base/programs.ts';

/** A file's new or changed lines, from 1. A file that git does not know is new as a whole. */
export type ChangedLines = Map<string, number[] | 'all'>;

const MAX_OUTPUT_BYTES = 64 * 1024 ** 2;
const DIFF = [
  'diff',
  '--relative',
  '--unified=0',
  '--ignore-all-space',
  '--no-color',
  '--no-ext-diff',
  '--no-textconv',
  '--find-renames',
  '--src-prefix=a/',
  '--dst-prefix=b/',
];
const SCRIPTS = ['*.js', '*.jsx', '*.ts', '*.tsx', '*.mjs', '*.cjs'];

/** Reads a diff with no context lines. A hunk's lines are passed over by count, since one may look like a header. */
export function parseDiff(diff: string): ChangedLines {
  const changed: ChangedLines = new Map();
  let lines: number[] = [];
  let addedLeft = 0;
  for (const text of diff.split('\n')) {
    if (addedLeft > 0) {
      if (text.startsWith('+')) addedLeft--;
      continue;
    }
    const file = /^\+\+\+ b\/(.*?)\t?$/.exec(text)?.[1];
    if (text.startsWith('+++ ')) lines = [];
    if (file) changed.set(file, lines);
    const [, first, count = '1'] = /^@@ -\S+ \+(\d+)(?:,(\d+))? @@/.exec(text) ?? [];
    if (!first) continue;
    addedLeft = Number(count);
    for (let line = 0; line < addedLeft; line++) lines.push(Number(first) + line);
  }
  return changed;
}

/** What differs between a revision and the scripts on disk, as paths from `root`. */
export async function readChangedLines(
  root: string,
  since: string,
  programs: Programs,
  call: Call,
): Promise<ChangedLines> {
  const program = await programs.require('git', 'Install git.');
  const options = { cwd: root, env: await programs.childEnv(), signal: call.signal, maxBuffer: MAX_OUTPUT_BYTES };
  async function git(...args: string[]): Promise<string> {
    try {
      return (await promisify(execFile)(program, ['-c', 'core.quotePath=false', ...args], options)).stdout;
    } catch (cause) {
      call.signal.throwIfAborted();
      const reason = (cause as { stderr?: string }).stderr?.split('\n')[0];
      throw new ToolError('bad_arguments', `git cannot compare ${root} with ${since}: ${reason ?? 'it failed'}`, {
        hint: 'The project must be in a git repository, and `since` a revision of it, such as HEAD or main.',
        cause,
      });
    }
  }
  const revision = await git('rev-parse', '--verify', '--end-of-options', `${since}^{commit}`);
  const [diff, untracked] = await Promise.all([
    git(...DIFF, revision.trim(), '--', ...SCRIPTS),
    git('ls-files', '-z', '--others', '--exclude-standard', '--', ...SCRIPTS),
  ]);
  const changed = parseDiff(diff);
  for (const file of untracked.split('\0')) if (file) changed.set(file, 'all');
  return changed;
}
