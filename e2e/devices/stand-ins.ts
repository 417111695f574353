import { mkdirSync, writeFileSync } from 'node:fs';
import path from 'node:path';
import sharp from 'sharp';
import { packagePath } from '../../main/base/package.ts';
import { startAdbServer } from '../stand-ins/adb-server.ts';
import { startAppleTools } from '../stand-ins/apple-tools.ts';
import { startEngine } from '../support/engine.ts';
import { scratchFolder } from '../support/scratch.ts';

export const UDID = 'AAAAAAAA-0000-4000-8000-000000000001';
export const OFF_UDID = 'AAAAAAAA-0000-4000-8000-000000000002';

export function writeProgram(file, script) {
  mkdirSync(path.dirname(file), { recursive: true });
  writeFileSync(file, `#!/bin/sh\n${script}\n`, { mode: 0o755 });
}

/** A white screen whose top left corner is red. */
export const markedScreen = (width, height) =>
  sharp({ create: { width, height, channels: 4, background: 'white' } }).composite([
    { input: { create: { width: 100, height: 100, channels: 4, background: 'red' } }, left: 0, top: 0 },
  ]);

/** A result's image: its size, and whether its top left corner is red. */
export async function imageOf(result) {
  const { data: base64 } = result.content.find(({ type }) => type === 'image') ?? {};
  if (!base64) throw new Error(`No image in ${JSON.stringify(result)}`);
  const { data, info } = await sharp(Buffer.from(base64, 'base64')).raw().toBuffer({ resolveWithObject: true });
  return { width: info.width, height: info.height, isUpright: data[0] > 200 && data[1] < 60 };
}

export const axNode = (type, label, [x, y, width, height], more = {}) => ({
  type,
  AXLabel: label,
  AXValue: null,
  AXUniqueId: null,
  enabled: true,
  frame: { x, y, width, height },
  children: [],
  ...more,
});

/** An engine whose Android devices are those of a stand-in adb server. `programs` are scripts by their path in its home. */
export async function startAndroid(devices, programs = {}) {
  const home = scratchFolder();
  const server = await startAdbServer(devices);
  for (const [file, script] of Object.entries({ 'Android/Sdk/emulator/emulator': '', ...programs }))
    writeProgram(path.join(home.path, file), script);
  const engine = await startEngine({
    APPGLASS_DEVICES: 'android',
    ANDROID_ADB_SERVER_PORT: String(server.port),
    ...bareEnv(home.path),
  });
  await engine.mcp.call('list_devices');
  return {
    engine,
    server,
    home: home.path,
    mcp: engine.mcp,
    device: engine.services.devices.list()[0],
    async [Symbol.asyncDispose]() {
      await engine[Symbol.asyncDispose]();
      await server[Symbol.asyncDispose]();
      home[Symbol.dispose]();
    },
  };
}

/** Settings under which only what a test puts in `home` is found first. */
export const bareEnv = (home) => ({
  HOME: home,
  XDG_RUNTIME_DIR: home,
  PATH: path.join(home, 'bin'),
  ANDROID_HOME: '',
  ANDROID_SDK_ROOT: '',
});

/** An engine on a Mac of stand-in programs, with one 3x simulator of 400x1000 points booted. */
export async function startMac({ programs = ['axe'], ...changes } = {}) {
  const home = scratchFolder();
  const file = (name) => path.join(home.path, name);
  const simulator = (udid, name, state, isAvailable = true) => ({ udid, name, state, isAvailable });
  const state = {
    devices: {
      'com.apple.CoreSimulator.SimRuntime.iOS-18-6': [
        simulator(UDID, 'iPhone 16', 'Booted'),
        simulator(OFF_UDID, 'iPad Air', 'Shutdown'),
      ],
      'com.apple.CoreSimulator.SimRuntime.iOS-16-2': [simulator('GONE', 'iPhone 14', 'Shutdown', false)],
      'com.apple.CoreSimulator.SimRuntime.tvOS-18-0': [simulator('TV', 'Apple TV', 'Booted')],
    },
    apps: {
      'com.example.shop': { type: 'User', executable: 'Shop' },
      'com.apple.Maps': { type: 'System', executable: 'Maps' },
    },
    tree: [axNode('Application', 'Shop', [0, 0, 400, 1000])],
    xcode: '26.5',
    axe: '1.8.0',
    companionBuilt: 'Sep 2 2026',
    gestures: [],
    coreDevices: [],
    usbDevices: [],
    bundle: file('Shop.app'),
    screen: await markedScreen(1200, 3000).png().toBuffer(),
    ...changes,
  };
  const tools = await startAppleTools(state);
  const install = (program) =>
    writeProgram(
      file(`bin/${program}`),
      `exec /bin/bash --norc "${packagePath('e2e/stand-ins/apple-tool.sh')}" ${tools.port} ${program} "$@"`,
    );
  ['xcrun', 'pymobiledevice3', 'idb_companion', ...programs].forEach(install);
  writeProgram(file('Shop.app/Info.plist'), '');
  const engine = await startEngine({ APPGLASS_DEVICES: 'ios', ...bareEnv(home.path) });
  return {
    engine,
    file,
    install,
    state,
    calls: tools.calls,
    mcp: engine.mcp,
    listed: await engine.mcp.call('list_devices'),
    device: engine.services.devices.get(UDID),
    set: (more) => Object.assign(state, more),
    /** The command lines so far that match `pattern`. */
    ran: (pattern) =>
      tools.calls
        .map(({ words }) => words.join(' ').replace(` --udid ${UDID}`, '').replace(` ${UDID}`, ''))
        .filter((line) => pattern.test(line)),
    async [Symbol.asyncDispose]() {
      await engine[Symbol.asyncDispose]();
      await tools[Symbol.asyncDispose]();
      home[Symbol.dispose]();
    },
  };
}
