import { readFileSync, writeFileSync } from 'node:fs';
import path from 'node:path';
import sharp from 'sharp';
import { describe, expect } from 'vitest';
import { Call } from '../../main/base/call.ts';
import { Ocr } from '../../main/imaging/ocr.ts';
import { refOf, textOf } from '../support/mcp.ts';
import { coveredShare, pictureOf } from './covers.ts';
import { expectListedWhereDrawn, failure, pointOf, sceneTest } from './scenes.ts';

// Window coordinates start below the status bar here; the tap tests run edge to edge.
const test = sceneTest({ phoneArgs: ['--no-edge-to-edge'] });

test('a modal is listed where it is drawn, below the status bar or under it', async ({ app, show }) => {
  for (const statusBarTranslucent of [false, true])
    await expectListedWhereDrawn(app, await show('LadderModal', { modal: true, statusBarTranslucent }), 'Step 5');
});

describe('input_text', () => {
  test('any text arrives exactly, appended or in place', async ({ mcp, show }) => {
    await show('Fields');
    const entries = [
      { testID: 'plain', text: 'Grüße 東京 🧭' },
      { text: `it's 5%s "off" $x` },
      { testID: 'loose', text: 'd' },
      { testID: 'one', text: 'by wrapper', replace: true },
      { textMatch: 'Nickname', text: 'by caption', replace: true },
      { component: 'SearchBox', text: 'x'.repeat(300) },
      { textMatch: 'Search', text: '', replace: true },
    ];
    for (const entry of entries) expect(await mcp.call('input_text', entry)).toContain('read back exactly');
    const screen = await mcp.call('get_screen_state');
    for (const shown of [
      JSON.stringify(`Grüße 東京 🧭it's 5%s "off" $x`),
      '= "abcd"',
      '= "by caption"',
      '"Search" empty',
    ])
      expect(screen).toContain(shown);
  });

  test("a field's own formatting is verified, and a loss is not", async ({ mcp, show }) => {
    await show('Fields');
    const type = (testID, text) => mcp.call('input_text', { testID, text });
    expect(await type('shout', 'abc')).toContain('verified, and the field changed the case: it reads "ABC"');
    expect(await type('card', '12345678')).toContain('applied its mask: it reads "1234-5678"');
    expect(await type('pad', '12a')).toContain('number-pad keyboard has no letters');
    await expect(type('short', 'abcdefgh')).rejects.toMatchObject(failure('text_truncated', 'maxLength of 5'));
    await expect(type('digits', '1.50')).rejects.toMatchObject(failure('text_differs', 'it reads "150" instead'));
    await expect(type('fixed', 'a')).rejects.toMatchObject(failure('disabled'));
    await expect(type('two', 'a')).rejects.toMatchObject(failure('ambiguous', '2 elements match'));
    await expect(mcp.call('input_text', { testID: 'plain' })).rejects.toMatchObject(failure('bad_arguments'));
  });

  test('a code is spread over boxes that pass the focus on', async ({ mcp, show }) => {
    await show('Code');
    await expect(mcp.call('input_text', { testID: 'code', text: '1' })).rejects.toMatchObject(
      failure('not_found', 'No field on this screen has a testID'),
    );
    expect(await mcp.call('input_text', { index: 0, text: '123' })).toContain('spread it over the following fields');
  });

  test.for([
    ['tags', 'red,turquoise'],
    ['slow-tags', 'red,teal'],
    ['tags', 'красный,синий'],
  ])('%s that the app makes of %s are made once', async ([testID, text], { mcp, show }) => {
    await show('Rewritten');
    const [tag, rest] = text.split(',');
    expect(await mcp.call('input_text', { testID, text })).toContain(
      `the app moved "${tag}," out of the field: it reads "${rest}"`,
    );
    expect((await mcp.call('get_screen_state')).match(/tags: [^"]*/g)).toEqual([`tags: ${tag}`]);
  });

  test('what the app adds to a field or takes from it is told from a loss', async ({ mcp, show, pressed }) => {
    await show('Rewritten');
    const type = (testID, text, replace?) => mcp.call('input_text', { testID, text, replace });
    expect(await type('phone', '7700900123')).toContain('applied its mask: it reads "+44 7700900123"');
    expect(await type('phone', '7911', true)).toContain('applied its mask: it reads "+44 7911"');
    expect(await type('amount', '12')).toContain('read back exactly');
    expect(await type('code', '4821')).toContain('the app emptied the field at the last key');
    expect(await pressed()).toEqual(['4821']);
    await expect(type('deaf', '4821')).rejects.toMatchObject(failure('text_differs', 'it reads "" instead'));
    await type('loose', 'first');
    await mcp.call('tap', { text: 'Send' });
    expect(await type('loose', 'second')).toContain('read back exactly');
  });

  test('a busy app has all of the text when the call ends', async ({ mcp, show }) => {
    await show('Busy');
    for (const entry of [
      { testID: 'first', text: 'abcdefghijklmnopqrstuvwxyz0123' },
      { testID: 'second', text: '456' },
    ])
      expect(await mcp.call('input_text', entry)).toContain('read back exactly');
  });

  test.for([
    { width: 0, height: 0, padding: 0 },
    { position: 'absolute', opacity: 0, width: 1, height: 1 },
    { position: 'absolute', left: -9999 },
  ])('a code field that is hidden by %j takes text', async (style, { mcp, show }) => {
    await show('HiddenCode', { style });
    expect(await mcp.call('input_text', { testID: 'code', text: '12' })).toContain('"Code 12"');
    await mcp.call('tap', { testID: 'other' });
    await mcp.call('tap', { text: 'Code 12' });
    expect(await mcp.call('input_text', { text: '3' })).toContain('"Code 123"');
    expect(await mcp.call('input_text', { text: '4', native: true })).toContain('"Code 1234"');
  });

  test('a password is never shown, and can be typed again by its handle', async ({ app, mcp, show }) => {
    await show('Fields');
    await mcp.call('input_text', { testID: 'pin', text: 'canary-pass-31' });
    const [secret] = /password-\d+/.exec(await mcp.call('list_secrets'));
    expect(await mcp.call('input_text', { testID: 'plain', secret })).toContain('read back exactly');
    await expect(mcp.call('input_text', { testID: 'shout', secret })).rejects.toMatchObject(
      failure('text_differs', 'it holds 14 characters'),
    );
    await mcp.call('get_screen_state');
    await expect(mcp.call('wait_for', { text: 'canary', timeoutMs: 0 })).rejects.toMatchObject(failure('timeout'));
    expect(JSON.stringify(app.engine.services.timeline.all())).not.toMatch(/canary-pass/i);
  });

  test('with native, it types and reads back through the system', async ({ mcp, show }) => {
    await show('Fields');
    const type = (entry) => mcp.call('input_text', { native: true, ...entry });
    expect(await type({ testID: 'plain', text: 'nat' })).toMatch(/read back/);
    expect(await type({ text: 'ive' })).toContain('read back exactly');
    await expect(type({ text: '東京' })).rejects.toMatchObject(failure('unsupported', 'Nothing was typed'));
    expect(await type({ testID: 'pin', text: 'canary-pass-32' })).toContain('a masked field cannot be read back');
    await type({ index: 0, text: '!' });
    expect(await mcp.call('get_screen_state')).toContain('#plain = "native!"');
  });
});

describe('the keyboard', () => {
  test.for(['Continue', 'Check'])(
    'it is closed first when it would take the tap on %s',
    async (text, { mcp, show, pressed }) => {
      await show('Typing');
      expect(await mcp.call('input_text', { testID: 'name', text: 'a' })).toContain('keyboard up');
      expect(await mcp.call('get_screen_state')).toMatch(
        /keyboard from y=\d+[^]*blocked by the keyboard: e\d+ button "Continue"/,
      );
      expect(await mcp.call('tap', { text })).toContain('(closed the keyboard): onPress ran');
      expect(await pressed()).toEqual([text]);
    },
  );

  test('a point under it is refused, and dismissing it twice is no error', async ({ mcp, show }) => {
    const point = pointOf(await show('Typing'), 'Continue');
    expect(await mcp.call('tap', { testID: 'name' })).toContain('it has the focus');
    await expect(mcp.call('tap', point)).rejects.toMatchObject(failure('blocked', 'covered by the keyboard'));
    expect(await mcp.call('dismiss_keyboard')).toMatch(/^closed the keyboard/);
    expect(await mcp.call('dismiss_keyboard')).toBe('The keyboard is down already.');
  });

  test('a key has a receipt, and an unknown one is refused', async ({ mcp, show }) => {
    await show('Typing');
    await mcp.call('tap', { testID: 'name' });
    expect(await mcp.call('android_key_event', { key: 'ENTER' })).toMatch(/^pressed ENTER[^]*log +submitted/);
    expect((await mcp.raw('press_key', { key: 'TAB', screenshot: true })).content[1].type).toBe('image');
    await expect(mcp.call('press_key', { key: 'WARP' })).rejects.toMatchObject(failure('unknown_key', 'BACK'));
    await expect(mcp.call('ios_button', { button: 'HOME' })).rejects.toMatchObject(failure('unknown_device'));
  });
});

describe('swipe and pinch', () => {
  test('a swipe says how far the list went, and what came into view', async ({ mcp, show, pressed }) => {
    await show('Rows');
    const receipt = await mcp.call('swipe', { distance: 600 });
    const [, from, to] = /\(\d+,(\d+)\) -> \(\d+,(\d+)\)/.exec(receipt).map(Number);
    expect(from - to).toBeCloseTo(600, -1);
    expect(receipt).toMatch(/#rows scrolled \d+ px[^]*- e\d+ button "Row 0"[^]*\+ e\d+ button "Row 14"/);
    expect(await mcp.call('swipe', { startX: 450, startY: 500, endX: 450, endY: 1700 })).toContain('#rows at top');
    expect(await pressed()).toEqual([]);
  });

  test.for([
    ['Rows', {}, { direction: 'down' }, 'is already at top'],
    ['Rows', { count: 2 }, {}, 'its content fits'],
    ['Rows', { count: 0, scrollEnabled: false }, {}, 'scrolling turned off'],
    ['Shelves', {}, { direction: 'left' }, 'only scrolls up and down'],
    ['Corner', {}, {}, 'no scroll view under the start point'],
  ])('a swipe that moves nothing says why: %s %j', async ([scene, props, args, reason], { mcp, show }) => {
    await show(scene, props);
    await expect(mcp.call('swipe', args)).rejects.toMatchObject(failure('no_effect', reason));
  });

  test('a long swipe stays clear of the system bars, and a ref picks the scroll view', async ({ mcp, show }) => {
    await show('Shelves');
    const receipt = await mcp.call('swipe', { distance: 9000 });
    const [, from, to] = /\(\d+,(\d+)\) -> \(\d+,(\d+)\)/.exec(receipt).map(Number);
    expect(from).toBeLessThan(1860);
    expect(to).toBeGreaterThan(130);
    await mcp.call('tap', { text: 'Book 0' });
    const ref = refOf(await mcp.call('get_screen_state'), '#shelf');
    expect(await mcp.call('swipe', { ref, direction: 'left' })).toContain('#shelf scrolled');
    for (const args of [{ startX: 5 }, { endX: 5, endY: 5 }, { distance: 3 }])
      await expect(mcp.call('swipe', args)).rejects.toMatchObject(failure('bad_arguments'));
    await expect(mcp.call('swipe', { startX: 5, startY: 5, endX: 5, endY: 2000 })).rejects.toMatchObject(
      failure('off_screen'),
    );
  });

  test('a pinch moves two real fingers, and is judged by the pixels', async ({ mcp, show }) => {
    await show('Zoom');
    expect(await mcp.call('pinch', { scale: 20, durationMs: 100 })).toMatch(
      /^pinched out x20 .* in 2 strokes: the screen changed[^]*pixels [\d.]+% changed/,
    );
    const aimed = { x: 450, y: 600, angle: 90, span: 0.5, scale: 2, durationMs: 100 };
    const filmed = await mcp.raw('pinch', { ...aimed, screenshot: true, burst: true });
    expect(filmed.content.map(({ type }) => type)).toEqual(['text', 'image']);
    expect(await mcp.call('get_images', { source: 'pinch', last: 1 })).toMatch(/ g\d+ frame 4$/);
    const [[leftX, firstY], [rightX, secondY]] = await mcp.json('execute_in_app', { expression: 'fingers' });
    expect(Math.abs(leftX - rightX)).toBeLessThan(1);
    // The focus is 274 dp down, with 210 dp of room above it.
    expect((firstY + secondY) / 2).toBeCloseTo(274, -1);
    expect(Math.abs(firstY - secondY)).toBeCloseTo(210, -1.3);
    await mcp.call('pinch', { ...aimed, direction: 'in' });
    const [[, upper], [, lower]] = await mcp.json('execute_in_app', { expression: 'fingers' });
    expect(Math.abs(upper - lower)).toBeCloseTo(105, -1.3);
    await expect(mcp.call('pinch', { x: 20 })).rejects.toMatchObject(failure('bad_arguments', 'no room'));
    await show('Corner');
    await expect(mcp.call('pinch', { direction: 'in', durationMs: 100 })).rejects.toMatchObject(failure('no_effect'));
  });
});

describe('secrets in pictures', () => {
  test('a text that holds a secret is painted over in every kind of picture', async ({ app, mcp, show }) => {
    const { vault, apps } = app.engine.services;
    await show('Shown', { text: 'marmalade-sky' });
    expect(await coveredShare(pictureOf(await mcp.raw('screenshot')))).toBe(0);
    vault.add('INVITE', 'marmalade-sky');
    const file = (name) => path.join(app.engine.home, name);
    const shot = await mcp.raw('screenshot', { ocr: true, outputPath: file('shot.png') });
    expect(textOf(shot)).toMatch(/painted over[^]*"Welcome"/);
    expect(textOf(shot)).not.toContain('Code');
    const tapped = await mcp.raw('tap', { text: 'Nothing', burst: true, screenshot: true });
    expect(textOf(tapped)).toContain('pixels unchanged');
    const [, groupId] = /groupId: "(g\d+)"/.exec(textOf(tapped));
    await mcp.call('run_flow', { yaml: `- takeScreenshot: ${file('flow.png')}` });
    const frame = await app.engine.features.live.camera.liveFrame(apps.list()[0]);
    const pictures = [
      ...[shot, tapped, await mcp.raw('get_images', { groupId, frameIndex: 0 })].map(pictureOf),
      ...['shot.png', 'flow.png'].map((name) => readFileSync(file(name))),
      Buffer.from(frame.jpegBase64, 'base64'),
    ];
    // One line of the screen, and no more.
    for (const picture of pictures) expect(await coveredShare(picture)).toBeCloseTo(0.04, 1.8);
  });

  test('card fields and a shown password are secret, in pictures, flows and traces', async ({ app, mcp, show }) => {
    await show('Payment');
    await mcp.call('tap', { text: 'Eye' });
    const typed = { holder: 'Ada Byron', pan: '4111111111111112', back: '7391', phrase: 'tangerine-dream' };
    for (const [testID, text] of Object.entries(typed)) await mcp.call('input_text', { testID, text });
    const secrets = /4111|"7391"|tangerine/;
    expect(await mcp.call('get_screen_state')).not.toMatch(secrets);
    const read = (await mcp.call('screenshot', { ocr: true })).split('OCR:')[1];
    expect(read).toContain('Ada Byron');
    expect(read).not.toMatch(/4111|7391|tangerine|secret/);
    const flow = await mcp.call('save_flow', { last: 4 });
    expect(flow.match(/inputFromVault|Ada Byron/g)).toEqual(['Ada Byron', ...Array(3).fill('inputFromVault')]);
    expect(JSON.stringify((await app.engine.features.live.traces.create()).entries)).not.toMatch(secrets);
  });
});

describe('pictures', () => {
  test('OCR reads text on coloured buttons, and can aim a tap', async ({ mcp, show, pressed }) => {
    await show('Colours');
    expect(await mcp.call('screenshot', { ocr: true })).toMatch(/"Sign In" \(\d+,\d+\)\n"Delete" .*\n"Paint"/);
    expect(await mcp.call('tap', { text: 'delete', strategy: 'ocr' })).toContain('(found by OCR): onPress of');
    expect(await pressed()).toEqual(['Delete']);
  });

  test('the OCR worker stops when it is idle', async ({ app, show }) => {
    await show('Corner');
    await using ocr = new Ocr(50);
    using call = new Call(120_000);
    await ocr.read(await app.engine.services.devices.list()[0].screenshot(call), call);
    expect(ocr.isRunning).toBe(true);
    await expect.poll(() => ocr.isRunning).toBe(false);
  });

  test('refs are drawn on the picture, which can be saved', async ({ app, mcp, show }) => {
    await show('Colours');
    const outputPath = path.join(app.engine.home, 'new folder', 'refs.png');
    expect(await mcp.call('screenshot', { refs: true, outputPath })).toMatch(/e\d+ button "Paint"/);
    const { data } = await sharp(readFileSync(outputPath)).removeAlpha().raw().toBuffer({ resolveWithObject: true });
    const isMagenta = (_red, at) =>
      at % 3 === 0 && data[at] > 190 && data[at + 1] < 30 && Math.abs(data[at + 2] - 111) < 25;
    expect(data.filter(isMagenta).length).toBeGreaterThan(1000);
    await expect.poll(() => mcp.call('android_screenshot')).toMatch(/\ne\d+ button "Paint".* \(\d+,\d+\)/);
    expect(await mcp.call('screenshot')).not.toContain('Paint');
    expect(await mcp.call('screenshot', { outputPath })).toContain('saved to');
    const edited = await sharp(readFileSync(outputPath)).flip().png().toBuffer();
    writeFileSync(outputPath, edited);
    await expect(mcp.call('screenshot', { outputPath })).rejects.toMatchObject(failure('exists'));
    expect(readFileSync(outputPath).equals(edited)).toBe(true);
    await expect(mcp.call('screenshot', { outputPath: 'index.js' })).rejects.toMatchObject(failure('bad_arguments'));
  });

  test('changed pixels are located, and a burst is kept for get_images', async ({ mcp, show }) => {
    await show('Colours');
    const result = await mcp.raw('tap', { text: 'Paint', burst: true, screenshot: true });
    expect(result.content.map(({ type }) => type)).toEqual(['text', 'image']);
    expect(result.structuredContent).toBeUndefined();
    const { x } = pointOf(textOf(result), 'pixels');
    expect(Math.abs(x - 328)).toBeLessThan(30);
    const [, groupId] = /groupId: "(g\d+)"/.exec(textOf(result));
    expect((await mcp.call('get_images', { groupId })).split('\n')).toHaveLength(5);
    expect((await mcp.raw('get_images', { groupId, frameIndex: 4 })).content[1].mimeType).toBe('image/jpeg');
    expect(await mcp.call('get_images', { source: 'tap', last: 1 })).toMatch(/^i\d+ tap .*frame 4$/);
    await expect(mcp.call('get_images', { groupId, frameIndex: 5 })).rejects.toMatchObject(failure('not_found'));
    const [id] = /^i\d+/.exec(await mcp.call('get_images', { last: 1 }));
    expect((await mcp.raw('get_images', { id })).content).toHaveLength(2);
    expect((await mcp.raw('get_images', { id, list: true })).content).toHaveLength(1);
    await mcp.call('get_images', { clear: true });
    expect(await mcp.call('get_images')).toBe('No images.');
  });
});

describe('wait_for', () => {
  test('each condition is met when it comes to hold', async ({ mcp, show }) => {
    await show('Late');
    await mcp.call('tap', { text: 'Start' });
    const conditions = [{ text: 'finish' }, { testID: 'finish' }, { gone: 'Loading' }, { log: 'READY at last' }];
    for (const result of await Promise.all(conditions.map((condition) => mcp.call('wait_for', condition))))
      expect(result).toMatch(/^met after \d+ ms: /);
    const waiting = mcp.call('wait_for', { expression: 'pressed[1].length' });
    await mcp.call('tap', { text: 'Finish' });
    expect(await waiting).toContain('it is 6');
  });

  test('a timeout says what there is instead', async ({ mcp, show }) => {
    await show('Rows');
    const timeouts = [
      [{ text: 'Row 35' }, 'is mounted, but off screen'],
      [{ gone: 'Row 1' }, 'still there: e\\d+ button "Row 1"'],
      [{ log: 'ready at last' }, 'nothing was logged'],
      [{ request: '/orders' }, 'no request was made'],
      [{ route: 'Cart' }, 'no navigator'],
      [{ expression: 'pressed.length' }, 'it is 0'],
    ];
    for (const [condition, text] of timeouts)
      await expect(mcp.call('wait_for', { ...condition, timeoutMs: 50 })).rejects.toMatchObject(
        failure('timeout', text),
      );
    await expect(mcp.call('wait_for', { text: 'a', log: 'b' })).rejects.toMatchObject(failure('bad_arguments'));
    await expect(mcp.call('wait_for', { expression: '1 +' })).rejects.not.toMatchObject({ code: 'timeout' });
  });
});

test('a swipe after which the app is in the background names what is in front', async ({ mcp, show }) => {
  await show('Exit');
  await expect(mcp.call('swipe', { startX: 10, startY: 900, endX: 500, endY: 900 })).rejects.toMatchObject(
    failure('foreground_lost', 'foregroundLost, [\\w.]*launcher\\w* is now in front. Settled'),
  );
  // A spinner is all that it shows.
  expect(await mcp.call('manage_device', { action: 'launch' })).not.toContain('rendered nothing');
});
