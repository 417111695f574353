import { cpSync } from 'node:fs';
import { packagePath } from '../../main/base/package.ts';
import { freePort } from '../../main/base/ports.ts';
import { stageSample, startApi, startMetro, startPhone } from '../../main/cli/demo/sample.ts';
import { startEngine } from './engine.ts';
import { scratchFolder } from './scratch.ts';

/**
 * A scratch copy of the sample app with its API and a real Metro. `fixture` names a folder of
 * e2e/fixtures/apps that is laid over it: an index.js there makes it another app with the same packages.
 */
export async function startProject(fixture?) {
  const folder = scratchFolder();
  await stageSample(folder.path, new AbortController().signal);
  if (fixture) cpSync(packagePath('e2e', 'fixtures', 'apps', fixture), folder.path, { recursive: true });
  const port = await freePort();
  const project = {
    folder: folder.path,
    port,
    api: await startApi(folder.path),
    metro: await startMetro(folder.path, port),
    async restartMetro() {
      await project.metro[Symbol.asyncDispose]();
      project.metro = await startMetro(folder.path, port);
    },
    async [Symbol.asyncDispose]() {
      await project.metro[Symbol.asyncDispose]();
      await project.api[Symbol.asyncDispose]();
      folder[Symbol.dispose]();
    },
  };
  return project;
}

/** An app on the virtual phone, attached to an engine of its own. `adbRelay` starts something to stand between the two. */
export async function startApp({ fixture = undefined, env = {}, phoneArgs = [], adbRelay = undefined } = {}) {
  const project = await startProject(fixture);
  const phone = await startPhone(project.port, phoneArgs);
  const engine = await startEngine({ APPGLASS_METRO_PORTS: String(project.port), ...env });
  const { mcp } = engine;
  const relay = await adbRelay?.(phone.address);
  await mcp.call('connect_app', { adb: (relay ?? phone).address });
  await connected(engine);
  return {
    project,
    phone,
    relay,
    engine,
    mcp,
    async [Symbol.asyncDispose]() {
      await engine[Symbol.asyncDispose]();
      relay?.[Symbol.dispose]();
      await phone[Symbol.asyncDispose]();
      await project[Symbol.asyncDispose]();
    },
  };
}

/** Resolves once `count` apps are connected and paired with a device. */
export function connected({ services: { apps } }, count = 1) {
  return new Promise<void>((resolve) => {
    const check = () => {
      if (apps.list().filter((app) => app.runtime?.state === 'connected' && app.device && !app.pairing).length < count)
        return;
      apps.off('changed', check);
      resolve();
    };
    apps.on('changed', check);
    check();
  });
}

export async function signIn(mcp) {
  await mcp.call('input_text', { testID: 'email', text: 'shopper@example.com' });
  await mcp.call('input_text', { testID: 'password', text: 'open-sesame-42' });
  return mcp.call('tap', { testID: 'sign-in' });
}
