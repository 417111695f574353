// The real programs that the tests run against.
import { spawnSync } from 'node:child_process';
import { existsSync } from 'node:fs';
import { homedir } from 'node:os';
import path from 'node:path';
import { run } from './setup.js';

const DEBIAN_PROGRAMS = ['adb', 'chromium', 'python3', 'vim', 'less'];
const DEBIAN_FONTS = {
  'fonts-noto-color-emoji': '/usr/share/fonts/truetype/noto/NotoColorEmoji.ttf',
  'fonts-noto-cjk': '/usr/share/fonts/opentype/noto/NotoSansCJK-Regular.ttc',
};
const CONDA_PROGRAMS = { dart: 'dart-sdk', actionlint: 'actionlint' };
const CONDA_PREFIX = path.join(homedir(), '.cache', 'appglass-test-programs');

/**
 * Installs what is missing where that is possible, and names the rest. Returns the environment that finds them.
 * @returns {NodeJS.ProcessEnv}
 */
export function ensurePrograms() {
  const folders = [...(process.env.PATH ?? '').split(path.delimiter), path.join(CONDA_PREFIX, 'bin')];
  /** @param {string} name */
  const has = (name) =>
    (name === 'chromium' && Boolean(process.env.APPGLASS_BROWSER)) ||
    folders.some((folder) => ['', '.exe'].some((suffix) => existsSync(path.join(folder, name + suffix))));

  const debian = [
    ...DEBIAN_PROGRAMS.filter((name) => !has(name)),
    ...Object.entries(DEBIAN_FONTS).flatMap(([name, file]) => (existsSync(file) ? [] : name)),
  ];
  if (debian.length && process.getuid?.() === 0 && has('apt-get')) {
    run('apt-get', ['update', '-qq']);
    run('apt-get', ['install', '-y', '-qq', '--no-install-recommends', ...debian], {
      env: { ...process.env, DEBIAN_FRONTEND: 'noninteractive' },
    });
  }
  const conda = Object.entries(CONDA_PROGRAMS);
  if (conda.some(([name]) => !has(name)) && has('micromamba')) {
    const verb = existsSync(path.join(CONDA_PREFIX, 'conda-meta')) ? 'install' : 'create';
    spawnSync(
      'micromamba',
      [
        verb,
        '-y',
        '-q',
        '-p',
        CONDA_PREFIX,
        '-c',
        'conda-forge',
        ...conda.flatMap(([name, pkg]) => (has(name) ? [] : pkg)),
      ],
      { stdio: 'inherit' },
    );
  }

  for (const name of [...DEBIAN_PROGRAMS, ...Object.keys(CONDA_PROGRAMS)].filter((program) => !has(program))) {
    console.error(
      `${name} is not installed, so the suites that need it are skipped. Install it and put it on PATH to run them.`,
    );
  }
  return { ...process.env, PATH: folders.join(path.delimiter) };
}
