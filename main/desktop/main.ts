import { app, BrowserWindow, dialog } from 'electron';
import { readConfig } from '../base/config.ts';
import { describeError } from '../base/errors.ts';
import { packagePath } from '../base/package.ts';
import { findEngine } from '../base/running-engine.ts';
import { createEngine, type Engine } from '../engine.ts';

async function openWindow(dashboardUrl: string): Promise<void> {
  const window = new BrowserWindow({
    width: 1440,
    height: 900,
    title: 'Appglass',
    webPreferences: {
      sandbox: true,
      contextIsolation: true,
      nodeIntegration: false,
      preload: packagePath('dist', 'preload.cjs'),
    },
  });
  window.webContents.on('will-navigate', (event) => event.preventDefault());
  window.webContents.setWindowOpenHandler(() => ({ action: 'deny' }));
  await window.loadURL(dashboardUrl);
}

function stopWithApp(engine: Engine): void {
  app.once('will-quit', (event) => {
    event.preventDefault();
    void Promise.resolve(engine[Symbol.asyncDispose]()).finally(() => app.exit(0));
  });
}

async function start(): Promise<void> {
  const config = readConfig(process.env);
  let info = await findEngine(config.home);
  if (!info) {
    const engine = await createEngine(config);
    stopWithApp(engine);
    info = engine.info;
  }
  await app.whenReady();
  await openWindow(info.dashboardUrl);
}

app.on('window-all-closed', () => app.quit());
start().catch((error: unknown) => {
  dialog.showErrorBox('Appglass could not start', describeError(error));
  app.exit(1);
});
