import { once } from 'node:events';
import { readFileSync, writeFileSync } from 'node:fs';
import http from 'node:http';
import http2 from 'node:http2';
import path from 'node:path';
import { text } from 'node:stream/consumers';
import { BinaryWriter, WireType } from '@bufbuild/protobuf/wire';
import { describe, expect } from 'vitest';
import { ADB, startAdb } from '../support/adb.ts';
import { test } from './lab.ts';
import { bootPhone, PACKAGE } from './phone.ts';

describe('input', () => {
  test('the keyboard comes with the focus, covers what is under it, and goes with Back', async ({ phone }) => {
    await phone.open('input');
    await phone.tap('field');
    await phone.shows('keyboard 266');
    expect(await phone.shell('dumpsys input_method')).toContain('mInputShown=true');
    expect(await phone.shell('dumpsys window')).toMatch(/type=ime frame=\[0,1639]\[1080,2400] visible=true/);
    await phone.tap('low');
    await phone.shows('text [a] keyboard 266 presses 0');
    await phone.keepShot('keyboard');
    await phone.shell('input keyevent 4');
    await phone.tap('low');
    await phone.shows('text [a] keyboard 0 presses 1');
  });

  test('keys move the caret and edit at it', async ({ phone }) => {
    await phone.open('input');
    await phone.tap('field');
    await phone.shell(
      'input text abcd; input keyevent DPAD_LEFT 21 DEL; input text X; input keyevent MOVE_HOME FORWARD_DEL',
    );
    await phone.shows('text [Xcd]');
    await phone.shell('input keycombination CTRL_LEFT A; input text z; input keyevent ENTER');
    await phone.shows('text [z] keyboard 0');
  });

  test('lists pull to refresh, scroll and page', async ({ phone }) => {
    await phone.open('touch');
    await phone.swipe('list', 0, 500);
    await phone.shows('refreshes 1');
    await phone.swipe('list', 0, -700);
    expect(await phone.text()).not.toMatch(/^row 1$/m);
    await phone.swipe('pager', -300, 0);
    await phone.shows(/page 1\n[^]*two/);
  });

  test('a list glides on after a quick swipe, and not after a drag that is cancelled', async ({ phone }) => {
    const topRow = async () => Number(/^row (\d+)$/m.exec(await phone.text())[1]);
    await phone.open('touch');
    const { x, y } = await phone.find('list');
    const steps = [
      ['DOWN', y],
      ['MOVE', y - 550],
      ['CANCEL', y - 550],
    ];
    await phone.shell(steps.map(([action, at]) => `input motionevent ${action} ${x} ${at}`).join('; '));
    expect(await topRow()).toBe(4);
    // 200 dp under the finger, and 194 dp more at 1,000 dp a second.
    await phone.swipe('list', 0, -525, 200);
    await expect.poll(topRow).toBe(12);
  });

  test('native-driver animations move views, by time and by scrolling', async ({ phone }) => {
    await phone.open('touch');
    await phone.tap('slide');
    await phone.swipe('pager', -300, 0);
    for (const box of ['slider', 'follower']) await expect.poll(async () => (await phone.find(box)).left).toBe(210);
  });

  test("two fingers arrive by the emulator's gRPC, which wants its token", async ({ phone }) => {
    await phone.open('touch');
    const { y } = await phone.find('pad');
    const ini = readFileSync(path.join(phone.home, 'avd', 'running', `pid_${phone.child.process.pid}.ini`), 'utf8');
    const [, port, token] = /grpc.port=(\d+)\ngrpc.token=(.*)/.exec(ini);
    const session = http2.connect(`http://127.0.0.1:${port}`);
    async function sendTouch(xs, pressure, bearer = token) {
      const event = new BinaryWriter();
      for (const [finger, x] of xs.entries()) {
        event.tag(1, WireType.LengthDelimited).fork();
        [x, y, finger, pressure].forEach((value, field) => event.tag(field + 1, WireType.Varint).int32(value));
        event.join();
      }
      const body = event.finish();
      const stream = session.request({
        ':method': 'POST',
        ':path': '/android.emulation.control.EmulatorController/sendTouch',
        authorization: `Bearer ${bearer}`,
      });
      const [trailers] = await once(
        stream.end(Buffer.concat([Buffer.of(0, 0, 0, 0, body.length), body])).resume(),
        'trailers',
      );
      return trailers['grpc-status'];
    }
    expect(await sendTouch([500, 600], 1, 'wrong')).toBe('16');
    for (const [xs, pressure] of [
      [[500, 600], 1],
      [[290, 815], 1],
      [[290, 815], 0],
    ])
      expect(await sendTouch(xs, pressure)).toBe('0');
    session.close();
    await phone.shows('spread 200');
  });
});

describe('the system', () => {
  test('rotation, dark mode and font scale reach the running app', async ({ phone }) => {
    await phone.open('device');
    const before = await phone.find('scheme');
    await phone.shell('settings put system user_rotation 1; cmd uimode night yes; settings put system font_scale 2');
    await phone.shows(/window 914x411 font 2\nscheme dark/);
    const after = await phone.find('scheme');
    expect((after.bottom - after.top) / (before.bottom - before.top)).toBeCloseTo(2, 0);
    expect(await phone.picture()).toMatchObject({ width: 2400, height: 1080 });
    await phone.shell('settings put system user_rotation 0; cmd uimode night no; settings put system font_scale 1');
    await phone.shows(/window 411x914 font 1\nscheme light/);
  });

  test('Home shows the launcher, and the icon brings the app back as it was', async ({ phone }) => {
    await phone.open('device');
    await phone.shell('input keyevent HOME');
    expect(await phone.shell('dumpsys window')).toContain('mCurrentFocus=Window{1 u0 com.android.launcher3/');
    await phone.tap(PACKAGE);
    await phone.shows('states active background active');
  });

  test('a permission is asked in a system dialog, and pm clear forgets it', async ({ phone }) => {
    await phone.open('device');
    await phone.tap('ask');
    await phone.shows('to use: camera?');
    await phone.keepShot('permission');
    expect(await phone.shell('dumpsys window')).toContain('permissioncontroller');
    await phone.tap('ALLOW');
    await phone.shows('camera granted');
    expect(await phone.shell(`dumpsys package ${PACKAGE}`)).toContain('android.permission.CAMERA: granted=true');
    expect(await phone.shell(`pm clear ${PACKAGE}; dumpsys package ${PACKAGE} | grep CAMERA; pidof ${PACKAGE}`)).toBe(
      'Success\n',
    );
    expect(await phone.shell('am start -W -a android.intent.action.VIEW -d lab://device')).toMatch(
      /Status: ok\nLaunchState: COLD/,
    );
    await phone.shows('Lab lab://device');
  });

  test('a crash leaves a report in the crash buffer and no process', async ({ phone }) => {
    const pid = (await phone.shell(`pidof ${PACKAGE}`)).trim();
    expect(await phone.shell(`am crash ${PACKAGE}; pidof ${PACKAGE}; logcat -d -b crash`)).toMatch(
      new RegExp(
        `^\\S+ \\S+ +${pid} +${pid} E AndroidRuntime: FATAL EXCEPTION: main\n.*Process: ${PACKAGE}, PID: ${pid}`,
      ),
    );
    expect(await phone.shell('am start -n other.app/.MainActivity')).toContain(
      'Error: Activity class {other.app/.MainActivity} does not exist.',
    );
    const activity = (await phone.shell(`cmd package resolve-activity --brief ${PACKAGE} | tail -n 1`)).trim();
    expect(await phone.shell(`am start -W -n ${activity}`)).toContain('Status: ok');
  });

  test('a second phone runs beside the first, with a screen and a state of its own', async ({ phone, project }) => {
    await phone.open('device');
    await using tablet = await bootPhone(project.port, ['--screen', 'tablet', '--dark']);
    await tablet.shell(`am start -S -W -d lab://device ${PACKAGE}`);
    await tablet.shows(/window 800x1280 font 1\nscheme dark/);
    await phone.shows(/window 411x914 font 1\nscheme light/);
  });

  test.skipIf(!ADB)('the real adb connects, runs commands, pushes, pulls and reverses', async ({ phone }) => {
    await using adb = await startAdb();
    const run = (...args) => adb.run('-s', phone.address, ...args);
    expect(await adb.run('connect', phone.address)).toContain('connected to');
    expect(await adb.run('devices', '-l')).toMatch(/ device .*model:Appglass_Virtual_Phone/);
    expect(await run('shell', 'wm', 'size')).toBe('Physical size: 1080x2400\n');
    await expect(run('shell', 'nonesuch')).rejects.toMatchObject({ code: 127 });
    const [shot, copy] = ['shot.png', 'copy.png'].map((name) => path.join(phone.home, name));
    await run('shell', 'screencap', '/sdcard/shot.png');
    await run('pull', '/sdcard/shot.png', shot);
    expect(readFileSync(shot).toString('latin1', 1, 4)).toBe('PNG');
    writeFileSync(shot, Buffer.alloc(200_000, 'large'));
    await run('push', shot, '/data/local/tmp');
    await run('pull', '/data/local/tmp/shot.png', copy);
    expect(readFileSync(copy).equals(readFileSync(shot))).toBe(true);
    await run('reverse', 'tcp:2', 'tcp:3');
    expect(await run('reverse', '--list')).toContain('tcp:2 tcp:3');
    await run('reverse', '--remove-all');
    expect(await run('logcat', '-d', '-s', 'ReactNativeJS')).toContain('Running "Lab"');
  });
});

test('requests keep cookies, follow redirects, upload files, stream, and obey adb reverse and airplane mode', async ({
  phone,
  onTestFinished,
}) => {
  let streaming;
  const server = http.createServer(async (request, response) => {
    if (request.url === '/login')
      response.writeHead(302, { 'set-cookie': 'session=abc; HttpOnly', location: '/whoami' }).end();
    if (request.url === '/whoami') response.end(`${request.headers.host.split(':')[0]} ${request.headers.cookie}`);
    if (request.url === '/stream') (streaming = response).write('first');
    if (request.url !== '/upload') return;
    const form = await new Response(await text(request), {
      headers: { 'content-type': request.headers['content-type'] },
    }).formData();
    response.end([form.get('title'), form.get('photo').name, await form.get('photo').text()].join());
  });
  await once(server.listen(0, '127.0.0.1'), 'listening');
  onTestFinished(() => void server.close());
  const { port } = server.address();
  const press = async (button, answer) => {
    await phone.tap(button);
    await phone.shows(`answer ${answer}`);
  };
  await phone.open(`requests?${port}`);
  await press('login', '10.0.2.2 session=abc');
  await phone.shell(`am start -S -W -d 'lab://requests?${port}' ${PACKAGE}`);
  await press('whoami', '10.0.2.2 session=abc');
  await phone.shell('mkdir /sdcard');
  writeFileSync(path.join(phone.home, 'data', 'sdcard', 'photo.txt'), 'a beach');
  await press('upload', 'Holiday,photo.txt,a beach');
  await press('stream', 'first');
  streaming.end(' second');
  await phone.shows('answer first second');
  await phone.service(`reverse:forward:tcp:1;tcp:${port}`);
  await press('reversed', 'localhost undefined');
  await phone.shell('cmd connectivity airplane-mode enable');
  await press('whoami', 'TypeError: Network request failed');
  await phone.shell('cmd connectivity airplane-mode disable');
});

test('images, tints, opacity, transforms, borders, shadows and views within text are drawn', async ({ phone }) => {
  await phone.open('drawing');
  const [image, tinted, faded, turned, bordered, shadowed, inline] = await Promise.all(
    ['image', 'tinted', 'faded', 'turned', 'bordered', 'shadowed', 'inline'].map(phone.find),
  );
  await expect.poll(async () => (await phone.picture()).at({ ...image, x: image.left + 20 })).toBe('#ff0000');
  await phone.keepShot('drawing');
  const { at } = await phone.picture();
  expect(at({ ...image, x: image.right - 20 })).toBe('#0000ff');
  expect(at({ x: image.left + 2, y: image.top + 2 })).toBe('#ffffff');
  expect([at(tinted), at(turned), at(inline)]).toEqual(['#00ff00', '#ff00ff', '#ff8800']);
  expect(at(faded)).toMatch(/^#(7f|80){3}$/);
  expect((turned.bottom - turned.top) / (faded.bottom - faded.top)).toBeCloseTo(Math.SQRT2, 1);
  expect([bordered.top + 8, bordered.y, bordered.bottom - 8].map((y) => at({ ...bordered, y }))).toEqual([
    '#ff0000',
    '#ffffff',
    '#0000ff',
  ]);
  expect(at(shadowed)).toBe('#ffffff');
  expect(at({ ...shadowed, y: shadowed.bottom + 4 }) < '#808080').toBe(true);
});

test("PlatformColor gives Android's colours, and a right-to-left app is mirrored once it reloads", async ({
  phone,
}) => {
  /** The first square's distance from each edge, and whether the text's ink lies in the left half. */
  async function layout() {
    const [system, words, { width, coloursIn }] = [
      await phone.find('system'),
      await phone.find('words'),
      await phone.picture(),
    ];
    return [system.left, width - system.right, coloursIn({ ...words, right: width / 2 }).size > 1];
  }
  async function turn() {
    await phone.tap('turn');
    await expect.poll(phone.text).not.toContain('wards');
    await phone.open('direction');
  }
  await phone.open('direction');
  const squares = await Promise.all(['system', 'themed'].map(phone.find));
  expect(squares.map((await phone.picture()).at)).toEqual(['#cc0000', '#65558f']);
  expect(await layout()).toEqual([21, 849, true]);
  await turn();
  try {
    await phone.shows('leftwards');
    expect(await layout()).toEqual([849, 21, false]);
  } finally {
    await turn();
  }
});
