// The libraries that have an engine or draw, in the versions that each Expo SDK uses. It needs the npm registry.
import { execFile } from 'node:child_process';
import { cpSync, existsSync, readFileSync, writeFileSync } from 'node:fs';
import path from 'node:path';
import { promisify } from 'node:util';
import { afterAll, beforeAll, describe, expect, test } from 'vitest';
import { packagePath } from '../../main/base/package.ts';
import { startEngine } from '../support/engine.ts';
import { scratchFolder } from '../support/scratch.ts';
import { drive } from './phone.ts';

const PACKAGE = 'dev.appglass.engines';
/** Each SDK names its own version of these. */
const FROM_SDK = [
  'react',
  'react-native',
  'react-native-gesture-handler',
  'react-native-keyboard-controller',
  'react-native-reanimated',
  'react-native-safe-area-context',
  'react-native-worklets',
  'expo-blur',
  'expo-font',
  'expo-image',
  'expo-linear-gradient',
  'expo-sqlite',
  '@react-native-community/datetimepicker',
  '@react-native-community/slider',
  '@react-native-masked-view/masked-view',
  '@react-native-picker/picker',
  '@shopify/react-native-skia',
];
const OTHERS = {
  'react-native-edge-to-edge': '1',
  'react-native-fast-image': '8',
  'react-native-keyboard-controller': '1.18.5',
  'react-native-linear-gradient': '2',
  'react-native-mmkv': '4',
  'react-native-nitro-modules': '*',
  'react-native-unistyles': '3',
  'react-native-vector-icons': '10',
};
const SDKS: [number, Record<string, string>][] = [
  [53, { 'react-native-mmkv': '3', 'react-native-unistyles': '3.0', 'react-native-nitro-modules': '0.29' }],
  [54, {}],
  [55, {}],
  [56, {}],
  [57, {}],
];

async function install(folder, sdk, overrides) {
  const withPackages = async (dependencies) => {
    writeFileSync(
      path.join(folder, 'package.json'),
      JSON.stringify({ name: 'engines', main: 'index.js', dependencies }),
    );
    await promisify(execFile)('npm', ['install', '--ignore-scripts', '--legacy-peer-deps', '--no-audit'], {
      cwd: folder,
    });
  };
  await withPackages({ expo: String(sdk) });
  const bundled = JSON.parse(readFileSync(path.join(folder, 'node_modules/expo/bundledNativeModules.json'), 'utf8'));
  const fromSdk = Object.fromEntries(Object.entries(bundled).filter(([name]) => FROM_SDK.includes(name)));
  await withPackages({
    expo: String(sdk),
    'babel-preset-expo': sdk < 55 ? { 53: '13', 54: '54' }[sdk] : String(sdk),
    ...OTHERS,
    ...fromSdk,
    ...overrides,
  });
}

describe.for(SDKS)('Expo SDK %i', ([sdk, overrides]) => {
  let scratch, engine, mcp, phone;
  const open = (page) => phone.shell(`am start -W -a android.intent.action.VIEW -d engines://${page}`);
  /** The colour at a share of the way across and down an element. */
  async function colourOf(label, across = 0.5, down = 0.5) {
    const { left, top, right, bottom } = await phone.find(label);
    const at = { x: Math.round(left + (right - left) * across), y: Math.round(top + (bottom - top) * down) };
    return (await phone.picture()).at(at);
  }
  const widthOf = async (label) => phone.find(label).then(({ left, right }) => right - left);

  // COMPAT_APPS names a folder that keeps the apps from one run to the next.
  beforeAll(async () => {
    scratch = scratchFolder();
    const folder = path.join(process.env.COMPAT_APPS ?? scratch.path, `engines-${sdk}`);
    cpSync(packagePath('e2e', 'fixtures', 'apps', 'phone-engines'), folder, { recursive: true });
    if (!existsSync(path.join(folder, 'node_modules', 'react-native-mmkv'))) await install(folder, sdk, overrides);
    engine = await startEngine({ XDG_RUNTIME_DIR: scratch.path });
    mcp = engine.mcp;
    phone = drive(/virtual phone (\S+),/.exec(await mcp.call('start_virtual_phone', { cwd: folder }))[1]);
  }, 1_200_000);
  afterAll(async () => {
    await engine?.[Symbol.asyncDispose]();
    scratch[Symbol.dispose]();
  });

  test('it starts with no warning', async () => {
    await phone.shell(`am force-stop ${PACKAGE}; logcat -c; am start -W -n ${PACKAGE}/.MainActivity`);
    await phone.shows('Engines');
    expect(await phone.shell('logcat -d *:W')).toBe('');
  });

  test('Reanimated animates, measures, follows gestures, and runs worklets in a runtime of their own', async () => {
    await open('motion');
    for (const [button, last] of [
      ['grow', 'grown'],
      ['measure', 'measured 200'],
      ['read', 'read 200'],
      ['work', 'sum 6'],
    ]) {
      await phone.tap(button);
      await phone.shows(`last ${last}`);
    }
    expect(await widthOf('bar')).toBe(525);
    await phone.swipe('puck', 500, 0);
    await phone.shows('last snapped');
    await expect.poll(async () => (await phone.find('puck')).left).toBe(210);
    await phone.swipe('list', 0, -300);
    await phone.shows('last scrolled');
  });

  test("a worklet's error is the app's", async () => {
    await open('motion');
    await phone.tap('fail');
    await phone.shows('thrown in a worklet');
    await phone.shell(`am force-stop ${PACKAGE}`);
  });

  test('MMKV and SQLite keep their data past the process, until it is cleared', async () => {
    await open('storage');
    await phone.tap('save');
    await phone.shows('name Zoë, change notes 2\nanswer saved');
    await phone.shell(`am force-stop ${PACKAGE}`);
    await open('storage');
    await phone.tap('load');
    await phone.shows('name Zoë, change none\nanswer first:1,2 second:null plum');
    await phone.tap('save');
    await phone.shows('UNIQUE constraint failed: notes.title');
    await phone.shell(`pm clear ${PACKAGE}`);
    await open('storage');
    await phone.tap('load');
    await phone.shows(/name unset, change none\nanswer $/m);
  });

  test('keyboard-controller lifts the focused input, and its toolbar moves the focus', async () => {
    await open('form');
    await phone.tap('first');
    await phone.shows('keyboard up');
    const keyboardTop = 2400 - 290 * 2.625;
    await expect.poll(async () => (await phone.find('first')).bottom).toBeLessThan(keyboardTop - 100);
    await phone.keepShot(`keyboard-${sdk}`);
    await mcp.call('tap', { testID: 'keyboard.toolbar.next' });
    await expect.poll(async () => (await phone.find('second')).focused).toBe('true');
    await mcp.call('tap', { testID: 'keyboard.toolbar.done' });
    await phone.shows('keyboard down');
  });

  test('gradients, blur, a mask, images and icon fonts are drawn', async () => {
    await open('drawing');
    await phone.shows('loaded fast');
    await expect.poll(() => colourOf('shared', 0.2)).toBe('#ff0000');
    await phone.keepShot(`drawing-${sdk}`);
    const spots = {
      gradient: [
        [0.5, 0.1, '#ff0000'],
        [0.5, 0.9, '#0000ff'],
        [0.01, 0.01, '#ffffff'],
      ],
      angled: [
        [0.1, 0.5, '#ff0000'],
        [0.9, 0.5, '#0000ff'],
      ],
      blur: [[0.5, 0.5, '#c2c2c2']],
      masked: [
        [0.2, 0.5, '#00ff00'],
        [0.8, 0.5, '#ffffff'],
      ],
      fast: [[0.2, 0.5, '#ff0000']],
      icon: [[0.5, 0.5, '#00aa00']],
    };
    for (const [label, wanted] of Object.entries(spots))
      for (const [across, down, colour] of wanted) expect(await colourOf(label, across, down), label).toBe(colour);
  });

  test('the slider, the picker, and the date and time pickers give values', async () => {
    await open('controls');
    await phone.swipe('volume', 500, 0);
    await phone.tap('size');
    await phone.tap('Large');
    await phone.tap('date');
    await phone.tap('Next month');
    await phone.tap('02 April 2026');
    await phone.keepShot(`date-${sdk}`);
    await phone.tap('OK');
    await phone.shows('date 2026-04-02');
    for (const label of ['time', '6 hours', '15 minutes']) await phone.tap(label);
    await phone.keepShot(`time-${sdk}`);
    await phone.tap('OK');
    await phone.shows('volume 10, size l, date 2026-04-01T21:15:00.000Z\nLarge');
    await phone.keepShot(`controls-${sdk}`);
  });

  test('Skia draws shaders, images and text, and follows shared values', async () => {
    await open('skia');
    await expect.poll(() => colourOf('shader')).toBe('#0000ff');
    await expect.poll(() => colourOf('picture', 0.2)).toBe('#ff0000');
    const { left, top } = await phone.find('shader');
    expect((await phone.picture()).coloursIn({ left, top, right: left + 200, bottom: top + 80 })).toContain('#ffffff');
    expect(await colourOf('circle', 0.7)).toBe('#ffffff');
    await mcp.call('tap', { testID: 'grow' });
    await expect.poll(() => colourOf('circle', 0.7)).toBe('#ff0000');
    await phone.keepShot(`skia-${sdk}`);
  });

  test('Unistyles follows the theme, variants and breakpoints', async () => {
    await open('themes');
    expect(await colourOf('swatch')).toBe('#ff0000');
    await phone.tap('night');
    await phone.shows('theme night');
    await expect.poll(() => colourOf('swatch')).toBe('#0000ff');
    await phone.tap('tall');
    await expect
      .poll(() => phone.find('swatch').then(({ left, top, bottom }) => [left, bottom - top]))
      .toEqual([21, 210]);
    expect([await colourOf('swatch'), await colourOf('scoped')]).toEqual(['#0000ff', '#ff0000']);
    await phone.shell('settings put system user_rotation 1');
    await expect.poll(() => widthOf('swatch')).toBe(1050);
    await phone.shell('settings put system user_rotation 0');
  });
});
