import { cpSync, realpathSync, symlinkSync } from 'node:fs';
import path from 'node:path';
import { Call } from '../../main/base/call.ts';
import { Child } from '../../main/base/child.ts';
import { packagePath } from '../../main/base/package.ts';
import { freePort, untilListening } from '../../main/base/ports.ts';
import { CHROMIUM } from '../support/browser.ts';
import { startEngine } from '../support/engine.ts';
import { scratchFolder } from '../support/scratch.ts';

const START_TIMEOUT_MS = 300_000;

/** A scratch copy of e2e/fixtures/apps/expo-web, served by the real Expo CLI, with its bundle built. */
async function startExpoWeb() {
  const folder = scratchFolder();
  const packages = realpathSync(packagePath('e2e/fixtures/expo-packages/node_modules'));
  cpSync(packagePath('e2e/fixtures/apps/expo-web'), folder.path, { recursive: true });
  symlinkSync(packages, path.join(folder.path, 'node_modules'), 'junction');
  const port = await freePort();
  const url = `http://localhost:${port}`;
  const expo = new Child(
    'Expo',
    [path.join(packages, 'expo/bin/cli'), 'start', '--web', '--localhost', '--port', String(port)],
    {
      cwd: folder.path,
      env: {
        CI: undefined,
        NODE_ENV: undefined,
        EXPO_OFFLINE: '1',
        EXPO_NO_TELEMETRY: '1',
        EXPO_UNSTABLE_HEADLESS: '1',
        BROWSER: 'none',
        NODE_OPTIONS: '--dns-result-order=ipv4first',
      },
    },
  );
  const project = {
    folder: folder.path,
    port,
    url,
    expo,
    async [Symbol.asyncDispose]() {
      await expo[Symbol.asyncDispose]();
      folder[Symbol.dispose]();
    },
  };
  try {
    using call = new Call(START_TIMEOUT_MS);
    await expo.prints(/Waiting on/, START_TIMEOUT_MS);
    await untilListening(port, call);
    const html = await (await fetch(url)).text();
    const bundle = await fetch(new URL(/<script src="([^"]+)"/.exec(html)[1].replaceAll('&amp;', '&'), url));
    const body = await bundle.text();
    if (!bundle.ok) throw new Error(`The Expo web app does not bundle: ${body}`);
    return project;
  } catch (error) {
    await project[Symbol.asyncDispose]();
    throw error;
  }
}

/** An engine that opens pages in the test browser, with no window. */
export const startWebEngine = (env = {}) => startEngine({ APPGLASS_BROWSER: CHROMIUM, APPGLASS_HEADLESS: '1', ...env });

/** The Expo web app, open in an engine of its own. */
export async function startWebApp() {
  const project = await startExpoWeb();
  const engine = await startWebEngine();
  const app = {
    project,
    engine,
    mcp: engine.mcp,
    async [Symbol.asyncDispose]() {
      await engine[Symbol.asyncDispose]();
      await project[Symbol.asyncDispose]();
    },
  };
  await engine.mcp.call('connect_app', { url: project.url }).catch(async (error) => {
    await app[Symbol.asyncDispose]();
    throw error;
  });
  return app;
}
