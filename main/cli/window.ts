import { spawn } from 'node:child_process';
import { once } from 'node:events';
import { existsSync, mkdirSync } from 'node:fs';
import { createRequire } from 'node:module';
import path from 'node:path';
import manifest from '../../package.json' with { type: 'json' };
import type { Config } from '../base/config.ts';
import { electronBinary, electronFolder } from '../base/electron-binary.ts';
import { messageOf } from '../base/errors.ts';
import { ignoring } from '../base/faults.ts';
import { packagePath } from '../base/package.ts';
import { findEngine } from '../base/running-engine.ts';
import { runNpm, runStep } from './steps.ts';

const DOWNLOAD_TIMEOUT_MS = 180_000;

const hasDisplay = ({ env }: Config) => process.platform !== 'linux' || Boolean(env.DISPLAY || env.WAYLAND_DISPLAY);

async function fetchElectron({ home, env }: Config, signal: AbortSignal): Promise<void> {
  console.log(`Fetching Electron, once (about 120 MB; giving up after ${DOWNLOAD_TIMEOUT_MS / 60_000} minutes)…`);
  const folder = electronFolder(home);
  if (!existsSync(folder)) {
    const prefix = path.resolve(folder, '..', '..');
    mkdirSync(prefix, { recursive: true });
    await runNpm(['install', '--prefix', prefix, `electron@${manifest.devDependencies.electron}`], prefix, signal);
  }
  const { bin } = createRequire(import.meta.url)(path.join(folder, 'package.json')) as {
    bin: { 'install-electron': string };
  };
  const cache = path.join(home, 'electron-downloads');
  await runStep(process.execPath, [path.join(folder, bin['install-electron'])], {
    cwd: folder,
    signal,
    env: { ...env, electron_config_cache: cache },
  });
}

/** The Electron binary, fetched once if need be. Without one it says why, and the browser takes over. */
async function findWindowProgram(config: Config, interrupted: AbortSignal): Promise<string | undefined> {
  if (config.env.APPGLASS_NO_WINDOW) return undefined;
  if (!hasDisplay(config)) return void console.log('There is no display, so the dashboard is served for a browser.');
  const signal = AbortSignal.any([interrupted, AbortSignal.timeout(DOWNLOAD_TIMEOUT_MS)]);
  try {
    if (!electronBinary(config.home)) await fetchElectron(config, signal);
    return electronBinary(config.home);
  } catch (error) {
    if (!interrupted.aborted)
      console.log(`Electron is not available (${messageOf(error)}), so the dashboard is served for a browser.`);
    return undefined;
  }
}

async function runWindow(
  electron: string,
  { home, env, secrets }: Config,
  signal: AbortSignal,
  args: string[],
): Promise<boolean> {
  const willHostEngine = !(await findEngine(home));
  const child = spawn(electron, [packagePath(), ...args], {
    stdio: 'inherit',
    env: { ...env, ...(willHostEngine && secrets), ELECTRON_RUN_AS_NODE: undefined },
  });
  signal.addEventListener('abort', () => child.kill());
  const [code] = (await once(child, 'exit').catch(() => [1])) as [number | null];
  if (code === 0 || signal.aborted) return true;
  console.log('The desktop app could not run, so the dashboard is served for a browser.');
  return false;
}

/** Runs the desktop app until it quits. False when there can be no window, and a browser must do. */
export async function showWindow(config: Config, interrupted: AbortSignal, args: string[] = []): Promise<boolean> {
  const electron = await findWindowProgram(config, interrupted);
  return interrupted.aborted || (electron !== undefined && runWindow(electron, config, interrupted, args));
}

export async function openBrowser(url: string, config: Config): Promise<void> {
  if (!hasDisplay(config) || config.env.BROWSER === 'none') return;
  // The address has been printed, so a browser that does not open loses nothing.
  const { default: open } = await import('open');
  await open(url).catch(ignoring('ENOENT', 'EACCES'));
}
