import { spawn } from 'node:child_process';
import { once } from 'node:events';
import { existsSync, mkdirSync, readFileSync } from 'node:fs';
import { createRequire } from 'node:module';
import path from 'node:path';
import manifest from '../../package.json' with { type: 'json' };
import type { Config } from '../base/config.ts';
import { messageOf } from '../base/errors.ts';
import { packagePath } from '../base/package.ts';
import { runNpm, runStep } from './steps.ts';

const DOWNLOAD_TIMEOUT_MS = 180_000;

const hasDisplay = ({ env }: Config) => process.platform !== 'linux' || Boolean(env.DISPLAY ?? env.WAYLAND_DISPLAY);

/** Requiring `electron` under Node starts a download with no deadline, so its files are read instead. */
function binaryIn(folder: string): string | undefined {
  const pointer = path.join(folder, 'path.txt');
  const binary = existsSync(pointer) ? path.join(folder, 'dist', readFileSync(pointer, 'utf8').trim()) : undefined;
  return binary && existsSync(binary) ? binary : undefined;
}

/** A checkout has the `electron` package among its own; an installed Appglass keeps one under its home. */
async function electronFolder({ home }: Config, signal: AbortSignal): Promise<string> {
  const own = packagePath('node_modules', 'electron');
  if (existsSync(own)) return own;
  const prefix = path.join(home, 'electron');
  const kept = path.join(prefix, 'node_modules', 'electron');
  mkdirSync(prefix, { recursive: true });
  if (!existsSync(kept))
    await runNpm(['install', '--prefix', prefix, `electron@${manifest.devDependencies.electron}`], prefix, signal);
  return kept;
}

/** The Electron binary, fetched once if need be. Without one it says why, and the browser takes over. */
export async function findWindowProgram(config: Config, interrupted: AbortSignal): Promise<string | undefined> {
  if (config.env.APPGLASS_NO_WINDOW) return undefined;
  if (!hasDisplay(config)) return void console.log('There is no display, so the dashboard is served for a browser.');
  const signal = AbortSignal.any([interrupted, AbortSignal.timeout(DOWNLOAD_TIMEOUT_MS)]);
  try {
    const folder = await electronFolder(config, signal);
    if (!binaryIn(folder)) {
      console.log(`Fetching Electron, once (about 120 MB; giving up after ${DOWNLOAD_TIMEOUT_MS / 60_000} minutes)…`);
      const { bin } = createRequire(import.meta.url)(path.join(folder, 'package.json')) as {
        bin: { 'install-electron': string };
      };
      await runStep(process.execPath, [path.join(folder, bin['install-electron'])], {
        cwd: folder,
        signal,
        env: { ...config.env, electron_config_cache: path.join(config.home, 'electron-downloads') },
      });
    }
    return binaryIn(folder);
  } catch (error) {
    return void console.log(
      `Electron is not available (${messageOf(error)}), so the dashboard is served for a browser.`,
    );
  }
}

/** Runs the desktop app until it quits. False when it could not run. */
export async function runWindow(electron: string, signal: AbortSignal, args: string[] = []): Promise<boolean> {
  const child = spawn(electron, [packagePath(), ...args], {
    stdio: 'inherit',
    env: { ...process.env, ELECTRON_RUN_AS_NODE: undefined },
  });
  signal.addEventListener('abort', () => child.kill());
  const [code] = (await once(child, 'exit').catch(() => [1])) as [number | null];
  if (code === 0 || signal.aborted) return true;
  console.log('The desktop app could not run, so the dashboard is served for a browser.');
  return false;
}

export async function openBrowser(url: string, config: Config): Promise<void> {
  if (!hasDisplay(config) || config.env.BROWSER === 'none') return;
  // The address has been printed, so a browser that does not open loses nothing.
  await import('open').then(({ default: open }) => open(url)).catch(() => {});
}
