import { mkdirSync, readFileSync, writeFileSync } from 'node:fs';
import path from 'node:path';
import { packagePath } from '../../main/base/package.ts';
import { runCli } from '../support/cli.ts';
import { scratchFolder } from '../support/scratch.ts';

/** A scratch folder that holds these files. */
export function folderWith(files = {}) {
  const folder = scratchFolder();
  const at = (name) => path.join(folder.path, name);
  for (const [name, content] of Object.entries(files)) {
    mkdirSync(path.dirname(at(name)), { recursive: true });
    writeFileSync(at(name), content as string);
  }
  return { ...folder, at };
}

/** The failure of a call that must fail. */
export const failureOf = (calling) =>
  calling.then(
    (text) => Promise.reject(new Error(`It passed: ${text}`)),
    (error) => error,
  );

export const flowCommand = (args, { env, ...options }) => runCli(['flow', ...args], env, options);

/** `src/name:line` of the first line of a file of the notes app that holds `text`. */
export function lineOf(name, text) {
  const lines = readFileSync(packagePath('e2e', 'fixtures', 'apps', 'notes', 'src', name), 'utf8').split('\n');
  return `src/${name}:${lines.findIndex((line) => line.includes(text)) + 1}`;
}
