import path from 'node:path';
import { app, dialog } from 'electron';
import { TRACE_EXTENSION, TRACE_PARAMETER } from '../../shared/trace.ts';
import { takeConfig } from '../base/config.ts';
import { describeError } from '../base/errors.ts';
import { findEngine } from '../base/running-engine.ts';
import { createEngine, type Engine } from '../engine.ts';
import { DashboardWindow } from './dashboard-window.ts';
import { EngineWatch } from './engine-watch.ts';
import { installMenu } from './menu.ts';
import { notifyOfCrashes } from './notifications.ts';
import { offerReveal } from './reveal.ts';
import { preferSharpWasm } from './sharp-wasm.ts';
import { installTray } from './tray.ts';
import { recordFault } from '../base/faults.ts';
import { collectSooner } from '../base/heap.ts';

/** From `appglass open`, or from a file manager. */
function traceAmong(argv: string[], cwd: string): string | undefined {
  const option = `--${TRACE_PARAMETER}=`;
  const file =
    argv.find((word) => word.startsWith(option))?.slice(option.length) ??
    argv.slice(1).find((word) => !word.startsWith('-') && word.endsWith(TRACE_EXTENSION));
  return file && path.resolve(cwd, file);
}

function host(engine: Engine): void {
  // Electron would show a modal box for each of these, and stall every agent behind it.
  process.on('uncaughtException', recordFault).on('unhandledRejection', recordFault);
  collectSooner();
  app.once('will-quit', (event) => {
    event.preventDefault();
    void Promise.resolve(engine[Symbol.asyncDispose]()).finally(() => app.exit(0));
  });
}

async function start(): Promise<void> {
  const config = takeConfig();
  // The single-instance lock lives in this folder, so each home gets one app.
  app.setPath('userData', path.join(config.home, 'desktop'));
  if (!app.requestSingleInstanceLock()) return app.quit();

  const window = new DashboardWindow(config.home);
  const open = (file?: string) => (file ? window.command({ name: 'open-trace', file }) : window.show());
  app.on('second-instance', (_event, argv, cwd) => open(traceAmong(argv, cwd)));
  app.on('open-file', (event, file) => {
    event.preventDefault();
    open(file);
  });
  app.on('activate', () => window.show());
  // On macOS an app outlives its window. Elsewhere a desktop may have no tray to bring it back from.
  app.on('window-all-closed', () => process.platform === 'darwin' || app.quit());

  if (process.platform === 'linux') preferSharpWasm();
  const running = await findEngine(config.home);
  const engine = running ? undefined : await createEngine(config);
  if (engine) host(engine);
  const { dashboardUrl = '' } = engine?.info ?? running ?? {};

  await app.whenReady();
  app.setAppUserModelId('dev.appglass.desktop');
  const watch = new EngineWatch(dashboardUrl);
  app.on('will-quit', () => watch.close());
  if (engine) offerReveal(window, engine.services.vault);
  installMenu(window, watch);
  installTray(window, watch);
  notifyOfCrashes(window, watch);
  window.attach(dashboardUrl, engine !== undefined);
  open(traceAmong(process.argv, process.cwd()));
}

start().catch((error: unknown) => {
  dialog.showErrorBox('Appglass could not start', describeError(error));
  app.exit(1);
});
