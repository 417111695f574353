import { execFile } from 'node:child_process';
import { cpSync, existsSync, mkdirSync, readFileSync, writeFileSync } from 'node:fs';
import path from 'node:path';
import { promisify } from 'node:util';
import sharp from 'sharp';
import { Call } from '../../main/base/call.ts';
import { packagePath } from '../../main/base/package.ts';
import { freePort } from '../../main/base/ports.ts';
import { startDevServer } from '../../main/devices/virtual/dev-server.ts';
import { scratchFolder } from '../support/scratch.ts';
import { bootPhone } from './phone.ts';

export const HUNDRED_PACKAGE = 'dev.appglass.hundred';
export const FIXTURE = packagePath('e2e', 'fixtures', 'apps', 'hundred');

export const versionsOf = (sdk) => JSON.parse(readFileSync(path.join(FIXTURE, `sdk${sdk}.json`), 'utf8'));

async function install(folder, sdk) {
  cpSync(FIXTURE, folder, { recursive: true });
  writeFileSync(
    path.join(folder, 'package.json'),
    JSON.stringify({ name: 'hundred', main: 'index.js', dependencies: versionsOf(sdk) }),
  );
  writeFileSync(path.join(folder, '.env'), 'API_URL="http://localhost:1/api"\r\n');
  if (existsSync(path.join(folder, 'node_modules'))) return;
  const flags = ['--ignore-scripts', '--legacy-peer-deps', '--no-audit', '--no-fund'];
  await promisify(execFile)('npm', ['install', ...flags], {
    cwd: folder,
    env: { ...process.env, NODE_ENV: undefined },
  });
}

async function addFilesToPick(sdcard) {
  for (const name of ['Download', 'Pictures']) mkdirSync(path.join(sdcard, name), { recursive: true });
  writeFileSync(path.join(sdcard, 'Download', 'notes.txt'), 'pushed');
  await sharp({ create: { width: 2, height: 2, channels: 3, background: 'green' } }).toFile(
    path.join(sdcard, 'Pictures', 'green.png'),
  );
}

/** The app with one SDK's packages, on a phone. COMPAT_APPS names a folder that keeps them from one run to the next. */
export async function startHundred(sdk) {
  const scratch = scratchFolder();
  const folder = path.join(process.env.COMPAT_APPS ?? scratch.path, `sdk${sdk}`);
  await install(folder, sdk);
  const port = await freePort();
  using call = new Call(300_000);
  const metro = await startDevServer(
    { kind: 'expo', folder, cli: path.join(folder, 'node_modules/expo/bin/cli') },
    port,
    {},
    call,
  );
  const origin = `http://127.0.0.1:${port}`;
  // A first bundle of so many packages takes longer than a phone may take to start.
  const { launchAsset } = await (
    await fetch(origin, { headers: { 'expo-platform': 'android', accept: 'application/json' } })
  ).json();
  await (await fetch(launchAsset.url, { headers: { accept: 'multipart/mixed' } })).arrayBuffer();
  const phone = await bootPhone(port, ['--package', HUNDRED_PACKAGE]);
  if (phone.child.trouble) {
    await phone[Symbol.asyncDispose]();
    await metro[Symbol.asyncDispose]();
    throw new Error(phone.child.trouble);
  }
  await addFilesToPick(path.join(phone.home, 'data', 'sdcard'));
  return {
    phone,
    async [Symbol.asyncDispose]() {
      await phone[Symbol.asyncDispose]();
      await metro[Symbol.asyncDispose]();
      scratch[Symbol.dispose]();
    },
  };
}
