// New apps, made by React Native's and Expo's own tools, run unchanged. It needs the npm registry.
import { execFile } from 'node:child_process';
import { existsSync } from 'node:fs';
import path from 'node:path';
import { promisify } from 'node:util';
import { expect, test } from 'vitest';
import { startEngine } from '../support/engine.ts';
import { scratchFolder } from '../support/scratch.ts';
import { drive } from './phone.ts';

const SLOW = { timeout: 1_200_000 };

/** Generates an app and starts it. COMPAT_APPS names a folder that keeps the apps from one run to the next. */
async function startTemplate(name, generator) {
  const scratch = scratchFolder();
  const parent = process.env.COMPAT_APPS ?? scratch.path;
  const cwd = path.join(parent, name);
  if (!existsSync(cwd))
    await promisify(execFile)('npx', ['--yes', ...generator], {
      cwd: parent,
      env: { ...process.env, CI: '1', NODE_ENV: undefined },
    });
  const engine = await startEngine({ XDG_RUNTIME_DIR: scratch.path });
  const started = await engine.mcp.call('start_virtual_phone', { cwd });
  return {
    mcp: engine.mcp,
    phone: drive(/virtual phone (\S+),/.exec(started)[1]),
    async [Symbol.asyncDispose]() {
      await engine[Symbol.asyncDispose]();
      scratch[Symbol.dispose]();
    },
  };
}

test("React Native 0.86's community template", SLOW, async () => {
  await using app = await startTemplate('Bare', [
    '@react-native-community/cli@20.2.0',
    'init',
    'Bare',
    '--version',
    '0.86.3',
    '--skip-git-init',
    '--install-pods',
    'false',
    '--pm',
    'npm',
  ]);
  const { mcp, phone } = app;
  await phone.shows('Welcome to React Native');
  expect(await mcp.call('get_screen_state')).toContain('Welcome to React Native');
  await phone.keepShot('bare');
  const before = await phone.text();
  await mcp.call('swipe', { direction: 'up' });
  expect(await phone.text()).not.toBe(before);
  await phone.shell('cmd uimode night yes');
  await expect.poll(async () => (await phone.picture()).at({ x: 5, y: 1200 }) < '#404040').toBe(true);
  expect(await phone.shell('logcat -d *:E VirtualPhone:I')).toBe('');
});

test("create-expo-app's default template", SLOW, async () => {
  await using app = await startTemplate('expoapp', [
    'create-expo-app@latest',
    'expoapp',
    '--template',
    'expo-template-default@57.0.28',
    '--yes',
  ]);
  const { mcp, phone } = app;
  await phone.shows(/Welcome to\sExpo/);
  await expect.poll(async () => (await phone.picture()).at({ x: 5, y: 600 })).toBe('#ffffff');
  await phone.keepShot('expo-home');
  await phone.tap('Explore');
  await phone.shows('File-based routing');
  expect(await mcp.call('tap', { text: 'File-based routing' })).toContain('This app has two screens');
  await phone.keepShot('expo-explore');
  await phone.shell('am start -W -a android.intent.action.VIEW -d expoapp:///');
  await phone.shows(/Welcome to\sExpo/);
  await mcp.call('reload_app');
  await phone.shows(/Welcome to\sExpo/);
  expect(await phone.shell('logcat -d *:E')).toBe('');
  expect(await mcp.call('get_apps')).toMatch(/virtual phone(; lacks native ExpoWebBrowser)?(?![;,])/);
});
