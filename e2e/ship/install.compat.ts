import { existsSync, mkdirSync, readdirSync, statSync, writeFileSync } from 'node:fs';
import path from 'node:path';
import { pathToFileURL } from 'node:url';
import { expect, test } from 'vitest';
import { packagePath } from '../../main/base/package.ts';
import { runProgram } from '../support/cli.ts';
import { isolatedEnv } from '../support/engine.ts';
import { scratchFolder } from '../support/scratch.ts';

async function npm(args, cwd) {
  const { code, stdout, stderr } = await runProgram('npm', args, { cwd, env: { ...process.env, NODE_ENV: undefined } });
  expect(code, stderr).toBe(0);
  return stdout;
}

const stateOf = (folder) =>
  readdirSync(folder, { recursive: true }).map(
    (file) => `${String(file)} ${statSync(path.join(folder, file)).mtimeMs}`,
  );

test.for([
  [
    'the tarball',
    async (folder) =>
      path.join(folder, (await npm(['pack', '--pack-destination', folder], packagePath())).trim().split('\n').at(-1)),
  ],
  ['a git URL', () => `git+${pathToFileURL(packagePath()).href}`],
])(
  '%s installs in an empty folder, and its demo writes only under APPGLASS_HOME',
  { timeout: 1_200_000 },
  async ([, source]) => {
    using scratch = scratchFolder();
    const [project, user, temp, home] = ['project', 'user', 'temp', 'home'].map((name) =>
      path.join(scratch.path, name),
    );
    for (const folder of [project, user, temp]) mkdirSync(folder);
    writeFileSync(path.join(project, 'package.json'), '{}');
    await npm(['install', await source(scratch.path)], project);
    expect(
      ['esbuild', 'vite', 'typescript', 'electron', 'electron-builder'].filter((name) =>
        existsSync(path.join(project, 'node_modules', name)),
      ),
    ).toEqual([]);

    const before = stateOf(project);
    const npmSettings = {
      npm_config_userconfig: (await npm(['config', 'get', 'userconfig'])).trim(),
      npm_config_cache: undefined,
    };
    const env = isolatedEnv(home, { HOME: user, TMPDIR: temp, NODE_ENV: undefined, ...npmSettings });
    const { code, stdout, stderr } = await runProgram(
      path.join(project, 'node_modules', '.bin', 'appglass'),
      ['demo', '--once'],
      { cwd: project, env },
    );
    expect(code, stderr).toBe(0);
    expect(stdout).toContain('checked out');
    expect(stateOf(project)).toEqual(before);
    expect([readdirSync(user), readdirSync(temp)]).toEqual([[], []]);
  },
);
