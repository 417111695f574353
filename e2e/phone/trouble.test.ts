import { copyFileSync, readFileSync, rmSync, writeFileSync } from 'node:fs';
import path from 'node:path';
import { describe, expect } from 'vitest';
import { packagePath } from '../../main/base/package.ts';
import { connected } from '../support/app.ts';
import { startEngine } from '../support/engine.ts';
import { test } from './lab.ts';
import { bootPhone, PACKAGE } from './phone.ts';

describe('what the phone lacks', () => {
  test('is a placeholder or an error, and the engine names it', async ({ phone, project }) => {
    await using engine = await startEngine({ APPGLASS_METRO_PORTS: String(project.port) });
    await engine.mcp.call('connect_app', { adb: phone.address });
    await connected(engine);
    await phone.open('gaps');
    await phone.shows(/AcmeMapView \(placeholder\)\ncompass null/);
    await phone.keepShot('placeholder');
    const receipt = await engine.mcp.call('tap', { testID: 'read' });
    expect(receipt).toContain('battery AcmeBattery.getLevel needs native code');
    for (const text of [receipt, await engine.mcp.call('get_apps')])
      expect(text).toContain('virtual phone; lacks native AcmeMapView, AcmeBattery');
    await phone.tap('calibrate');
    await expect.poll(() => phone.shell('logcat -d')).toContain('AcmeBattery.calibrate() ran no native code');
  });

  test("can come from the project's config file, and a wrong file is named", async ({
    phone,
    project,
    onTestFinished,
  }) => {
    const file = path.join(project.folder, 'appglass.phone.mjs');
    onTestFinished(() => rmSync(file));
    writeFileSync(file, 'export default { version: 3 };');
    await phone.shell(`am start -S -W -d lab://gaps ${PACKAGE}`);
    await phone.shows('appglass.phone.mjs: this Appglass reads versions 1 and 2, not 3.');
    writeFileSync(file, 'export default {\n  version: 1\n  modules: {},\n};');
    await phone.shows('appglass.phone.mjs:3: SyntaxError');
    const battery = 'new (class { level = 0.25; async getLevel() { return this.level; } })()';
    writeFileSync(file, `\uFEFFexport default {\r\n  modules: { AcmeBattery: ${battery} },\r\n};\r\n`);
    await phone.tap('read');
    await phone.shows('battery 0.25');
    await phone.shell(`am force-stop ${PACKAGE}`);
    copyFileSync(packagePath('e2e', 'fixtures', 'phone', 'appglass.phone.v1.mjs'), file);
    await phone.shell(`am start -W -d lab://gaps ${PACKAGE}`);
    await phone.tap('read');
    await phone.shows('battery 0.5');
  });

  test("can be a view, or a module with the app's global and data of its own", async ({
    phone,
    project,
    onTestFinished,
  }) => {
    const file = path.join(project.folder, 'appglass.phone.mjs');
    onTestFinished(() => rmSync(file));
    copyFileSync(packagePath('e2e', 'fixtures', 'phone', 'appglass.phone.v2.mjs'), file);
    await phone.shell(`am start -S -W -d lab://gaps ${PACKAGE}`);
    await phone.shows(/zoom 3\ncompass null/);
    expect((await phone.picture()).at(await phone.find('map'))).toBe('#00aa00');
    for (const label of ['map', 'map', 'calibrate', 'read']) await phone.tap(label);
    await phone.shows(/battery true,true,en-US\n[^]*pins 2/);
    await phone.shell(
      `pm clear ${PACKAGE}; cmd locale set-app-locales ${PACKAGE} --locales fr-CA; am start -W -d lab://gaps ${PACKAGE}`,
    );
    await phone.tap('read');
    await phone.shows('battery false,true,fr-CA');
    await phone.shell(`cmd locale set-app-locales ${PACKAGE}`);
  });
});

describe('an app that cannot start says why, and starts after the fix', () => {
  const FAULTS = [
    ['a syntax error', 'const = 1;', /Unable to load script\n.*Gaps\.js.*Unexpected token/],
    ['a throw', 'throw new Error("no start today");', /The app threw an error at start\n.*no start today/],
    ['an endless loop', 'for (;;);', /isn't responding/],
  ];
  test.for(FAULTS)('%s', async ([name, fault, state], { phone, project }) => {
    const file = path.join(project.folder, 'Gaps.js');
    const sound = readFileSync(file, 'utf8');
    await phone.shell(`am force-stop ${PACKAGE}`);
    writeFileSync(file, `${sound}\n${fault}\n`);
    const bundle = `http://127.0.0.1:${project.port}/Gaps.bundle?platform=android&shallow=true`;
    await expect.poll(async () => (await fetch(bundle)).text()).toMatch(/no start today|for \(;;\)|Unexpected token/);
    await phone.shell(`am start -n ${PACKAGE}/.MainActivity`);
    await expect.poll(phone.text, { timeout: 60_000 }).toMatch(state);
    expect(await phone.picture()).toMatchObject({ width: 1080 });
    await phone.keepShot(name);
    writeFileSync(file, sound);
    await phone.shows(/^Lab/);
  });

  test('no dev server', async ({ project }) => {
    await project.metro[Symbol.asyncDispose]();
    await using phone = await bootPhone(project.port);
    expect(phone.child.output).toContain(
      `The app is not running. Unable to load script: No dev server answers at http://127.0.0.1:${project.port}.`,
    );
    await phone.shows('No dev server answers');
    await project.restartMetro();
    await expect.poll(phone.text, { timeout: 80_000 }).toMatch(/^Lab/);
  });
});

test('while JS loops, the last frame can be read and a reload ends the loop', async ({ phone, project }) => {
  await phone.open('gaps');
  await phone.tap('spin');
  await phone.shows('battery unread');
  expect((await phone.picture()).at({ x: 10, y: 2000 })).toBe('#ffffff');
  await expect
    .poll(async () => (await fetch(`http://127.0.0.1:${project.port}/reload`)) && phone.text(), { interval: 3000 })
    .not.toContain('battery');
});
