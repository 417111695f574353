import { cpSync, realpathSync, symlinkSync } from 'node:fs';
import path from 'node:path';
import { expect, test as base } from 'vitest';
import { packagePath } from '../../main/base/package.ts';
import { startEngine } from '../support/engine.ts';
import { scratchFolder } from '../support/scratch.ts';
import { perFile } from '../support/test.ts';
import { drive } from './phone.ts';

const PACKAGE = 'dev.appglass.libraries';

/** An Expo project with no dev server yet, started as an agent would start it. */
async function startLibraries() {
  const folder = scratchFolder();
  cpSync(packagePath('e2e', 'fixtures', 'apps', 'phone-libraries'), folder.path, { recursive: true });
  symlinkSync(
    realpathSync(packagePath('e2e', 'fixtures', 'expo-packages', 'node_modules')),
    path.join(folder.path, 'node_modules'),
    'junction',
  );
  const engine = await startEngine({ XDG_RUNTIME_DIR: folder.path });
  const started = await engine.mcp.call('manage_device', { action: 'start_virtual_phone', path: folder.path });
  const phone = drive(/virtual phone (\S+),/.exec(started)[1]);
  return {
    started,
    mcp: engine.mcp,
    phone: {
      ...phone,
      open: (page) => phone.shell(`am start -W -a android.intent.action.VIEW -d libraries://${page}`),
    },
    async [Symbol.asyncDispose]() {
      await engine[Symbol.asyncDispose]();
      folder[Symbol.dispose]();
    },
  };
}

const test = base.extend({
  app: perFile(startLibraries),
  phone: ({ app }, use) => use(app.phone),
  mcp: ({ app }, use) => use(app.mcp),
});

test(
  'Expo is started, and the app attaches with no error and nothing missing',
  { timeout: 600_000 },
  async ({ app, phone, mcp }) => {
    expect(app.started).toMatch(
      /^Running dev.appglass.libraries on the virtual phone .* from Expo on port \d+ \(started by Appglass\)/,
    );
    await phone.shows('Paper');
    expect(await phone.shell('logcat -d *:E')).toBe('');
    expect(await mcp.call('get_apps')).toMatch(/virtual phone(?!;)/);
  },
);

test('an icon font, expo-image and an SVG are drawn', async ({ phone }) => {
  // The icon appears once its font has loaded, and moves the others.
  await phone.find('icon');
  const centres = await Promise.all(['icon', 'image', 'svg'].map(phone.find));
  await expect.poll(async () => centres.map((await phone.picture()).at)).toEqual(['#00aa00', '#ff0000', '#0000ff']);
  await phone.keepShot('looks');
});

test("Paper's input and dialog work through the engine's tools", async ({ mcp, phone }) => {
  expect(await mcp.call('input_text', { testID: 'name', text: 'Ada' })).toContain('name [Ada]');
  const question = () => mcp.call('inspect_component', { componentName: 'Question' });
  expect(await question()).toContain('not shown');
  expect(await mcp.call('tap', { text: 'Open' })).toContain('A Paper dialog');
  expect(await question(), 'its views are in a portal').toMatch(/^e\d+ Question \[/);
  await phone.keepShot('paper-dialog');
  await phone.tap('Done');
  await expect.poll(phone.text).not.toContain('A Paper dialog');
  await phone.shell('input keyevent ENTER');
});

test('tabs switch, FlashList recycles, and both stacks push and go back', async ({ phone, mcp }) => {
  await phone.tap('Rows');
  await phone.find('row 0');
  await phone.swipe('rows', 0, -1050, 400);
  await phone.shows('row 28');
  await mcp.call('run_flow', { yaml: '- scrollUntilVisible: {element: row 50, speed: 90, timeout: 60000}' });
  expect(await mcp.call('tap', { text: 'row 700' })).toMatch(/scrolled to it.*picked row 700/s);
  for (const [tab, back] of [
    ['Native', 'Navigate up'],
    ['Stack', 'First, back'],
  ]) {
    await phone.tap(tab);
    await phone.tap('push');
    await phone.shows('The second screen');
    await expect.poll(async () => (await phone.find('The second screen')).left).toBe(0);
    await phone.keepShot(tab);
    await phone.tap(back);
    await expect.poll(phone.text).not.toContain('The second screen');
  }
});

test('a form sheet rises to its heights, and closes by a drag or by a tap outside it', async ({ phone }) => {
  const top = async () => (await phone.find('In a sheet')).top;
  await phone.open('looks');
  await phone.tap('Native');
  await phone.tap('sheet');
  const low = await top();
  await phone.keepShot('sheet');
  await phone.swipe('In a sheet', 0, -300);
  await expect.poll(async () => low - (await top())).toBeGreaterThan(600);
  for (let drags = 0; drags < 2; drags++) await phone.swipe('In a sheet', 0, 300);
  await expect.poll(phone.text).not.toContain('In a sheet');
  await phone.tap('sheet');
  await phone.shell(`input tap 500 ${(await top()) - 100}`);
  await expect.poll(phone.text).not.toContain('In a sheet');
  await phone.open('looks');
});

test('the drawer opens by a swipe from the edge, and navigates', async ({ phone }) => {
  await phone.shell('input swipe 10 1200 900 1200 300');
  await phone.shows('Gestures');
  await phone.keepShot('drawer');
  await phone.tap('Gestures');
  await phone.shows('last nothing');
  await expect.poll(phone.text).not.toContain('Data');
});

test('gestures are recognised, and worklets animate', async ({ phone, mcp }) => {
  await phone.open('gestures');
  const [{ x, y }, puck] = [await phone.find('pad'), await phone.find('puck')];
  await phone.tap('pad');
  await phone.shows('last single');
  await phone.shell(`input tap ${x} ${y}; input tap ${x} ${y}`);
  await phone.shows('last double');
  await phone.tap('pressable');
  await phone.shows('last pressed');
  await phone.tap('rect');
  await phone.shows('last rect');
  await phone.swipe('puck', 0, 300);
  await phone.shows('last snapped');
  await expect.poll(async () => (await phone.find('puck')).top - puck.top).toBe(105);
  await mcp.call('pinch', { direction: 'out', x: x / 1.2, y: y / 1.2 });
  await phone.shows(/last pinched [1-9]/);
});

test('what Reanimated has faded out is not seen', async ({ phone, mcp }) => {
  await phone.open('gestures');
  await mcp.call('wait_for', { text: 'Fade' });
  expect(await mcp.call('get_screen_state')).not.toMatch(/By (value|state)/);
  await mcp.call('tap', { text: 'Fade' });
  for (const text of ['By value', 'By state']) await mcp.call('wait_for', { text });
  await mcp.call('tap', { text: 'Fade' });
  for (const gone of ['By value', 'By state']) await mcp.call('wait_for', { gone });
});

test('storage outlasts the process, and a cold deep link opens its screen', async ({ phone }) => {
  await phone.open('data');
  await phone.shows('plum connected true inset 24');
  await phone.tap('save');
  await phone.shows('answer saved');
  await phone.shell(`am force-stop ${PACKAGE}`);
  await phone.open('data');
  await phone.tap('load');
  await phone.shows('answer one,two,three,a.txt,three');
  await phone.tap('fetch');
  await phone.shows('answer packager-status:running');
  await phone.shell('cmd connectivity airplane-mode enable');
  await phone.shows('connected false');
});

/** Runs in the app. It follows every property and prototype, and reports what would lead out of the app's context. */
function surveyReach() {
  const found = new Set<any>([
    globalThis,
    new TextEncoder().encode(''),
    __REACT_DEVTOOLS_GLOBAL_HOOK__.getFiberRoots(1),
    __r.getModules(),
  ]);
  const problems = new Set();
  let sawNodes = false;
  const hostObject = Object.getPrototypeOf(Object.getPrototypeOf(TextEncoder));
  for (const object of found) {
    if (
      typeof object === 'function' &&
      /^(Async)?(Generator)?Function$/.test(object.name) &&
      !(object instanceof Function)
    )
      try {
        problems.add(`${object.name} compiles ${typeof object('')}`);
      } catch {
        // Refusing is right.
      }
    if ([Map.prototype, Set.prototype].includes(Object.getPrototypeOf(object)))
      object.forEach((value) => Object(value) === value && found.add(value));
    sawNodes ||= Object.hasOwn(object, 'REANIMATED_MAGIC_KEY');
    const isHosts = hostObject.isPrototypeOf(object);
    for (const key of Reflect.ownKeys(object)) {
      const { value, get, set } = Object.getOwnPropertyDescriptor(object, key) ?? {};
      if (isHosts && /^(family|widget|js|ui|storage|system|_events|pid|require)$/.test(String(key))) problems.add(key);
      for (const next of [value, get, set]) if (Object(next) === next) found.add(next);
    }
    if (Object.getPrototypeOf(object)) found.add(Object.getPrototypeOf(object));
  }
  const shared = [hostObject, Object.getPrototypeOf(TextEncoder), TextEncoder.prototype];
  return { problems: Array.from(problems), areFrozen: shared.every(Object.isFrozen), sawNodes };
}

test("nothing that the app can reach leads to the host's environment or files", async ({ phone, mcp }) => {
  await phone.open('gestures');
  expect(await mcp.json('execute_in_app', { expression: `(${String(surveyReach)})()`, timeoutMs: 60_000 })).toEqual({
    problems: [],
    areFrozen: true,
    sawNodes: true,
  });
  const expression = "(async () => TextEncoder.constructor('return process')().pid)().catch((error) => error.message)";
  expect(await mcp.call('execute_in_app', { expression })).toContain('cannot compile code');
});

test('an Expo module that the phone lacks rejects, and is named', async ({ phone, mcp }) => {
  await phone.open('data');
  await phone.tap('camera');
  await phone.shows('answer AcmeCamera.takePictureAsync needs native code');
  await expect.poll(() => mcp.call('get_apps')).toContain('virtual phone; lacks native AcmeCamera');
});
