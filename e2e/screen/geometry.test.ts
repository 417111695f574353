import sharp from 'sharp';
import { describe, expect } from 'vitest';
import { drive } from '../phone/phone.ts';
import { connected } from '../support/app.ts';
import { refOf } from '../support/mcp.ts';
import { startAdbRelay } from './adb-relay.ts';
import { coveredShare, pictureOf } from './covers.ts';
import { expectListedWhereDrawn, failure, pointOf, sceneTest } from './scenes.ts';

// Expo SDK 54 to 56 on Android: edge to edge, and measured from below the status bar all the same.
const test = sceneTest({ phoneArgs: ['--debugger-version', '0.81'], adbRelay: startAdbRelay });

/** Puts the app's task on the screen, in pixels, which moves it with no sign. Each size is a window that is new to the engine. */
const place = ({ phone }, left, top, width, height) =>
  drive(phone.address).shell(`am task resize 1 ${left} ${top} ${left + width} ${top + height}`);

/** The programs that a call ran on the phone. */
async function trips({ relay, mcp }, tool, args) {
  relay.commands.length = 0;
  const text = await mcp.call(tool, args);
  return { text, programs: relay.commands.map((line) => line.split(' ')[0]).join(' ') };
}

describe('in a window that lies where nothing says', () => {
  test('the first tap presses its own target and nothing else, and later ones cost no check', async ({
    app,
    mcp,
    show,
    pressed,
  }) => {
    await place(app, 200, 260, 800, 2000);
    await show('Ladder');
    const first = await trips(app, 'tap', { text: 'Rung 5' });
    expect(await pressed()).toEqual(['in Rung 5', 'Rung 5']);
    expect(first).toEqual({
      text: expect.stringContaining('Add (167,217) to any listed earlier'),
      programs: 'uiautomator uiautomator input',
    });
    await expectListedWhereDrawn(app, await mcp.call('get_screen_state'), 'Rung 9');
    expect(await trips(app, 'tap', { text: 'Rung 9' })).toEqual({
      text: expect.not.stringMatching(/positions/i),
      programs: 'input',
    });

    await mcp.call('reload_app');
    await show('Ladder');
    expect((await trips(app, 'tap', { text: 'Rung 2' })).programs).toBe('input');
    expect(await pressed()).toEqual(['in Rung 2', 'Rung 2']);

    await expectListedWhereDrawn(app, await show('LadderModal', { modal: true }), 'Step 4');
    expect((await trips(app, 'tap', { text: 'Step 4' })).programs).toBe('uiautomator input');
    await show('LadderModal', { modal: true });
    expect((await trips(app, 'tap', { text: 'Step 6' })).programs).toBe('input');
    expect(await pressed()).toEqual(['in Step 6', 'Step 6']);
  });

  test('a point that was copied from the list before the check goes with its element', async ({
    app,
    mcp,
    show,
    pressed,
  }) => {
    await place(app, 0, 200, 810, 2000);
    await mcp.call('tap', pointOf(await show('Ladder'), 'Rung 7'));
    expect(await pressed()).toEqual(['in Rung 7', 'Rung 7']);
  });

  test('look-alikes are enough to check by', async ({ app, mcp, show, pressed }) => {
    await place(app, 0, 190, 820, 2000);
    await show('Clones', { modal: true });
    await mcp.call('tap', { text: 'Close', index: 6 });
    expect(await pressed()).toEqual(['clone 6']);
  });

  test('a window that moves after its check is corrected by where a touch lands', async ({
    app,
    mcp,
    show,
    pressed,
  }) => {
    await place(app, 0, 100, 830, 2000);
    await show('Ladder');
    await mcp.call('tap', { text: 'Rung 1' });
    await place(app, 0, 226, 830, 2000);
    await expect(mcp.call('tap', { text: 'Rung 5' })).rejects.toMatchObject(
      failure('missed', /"Rung 3" ran instead[^]*Add \(0,105\)/),
    );
    await expectListedWhereDrawn(app, await show('Ladder'), 'Rung 5');
    await mcp.call('tap', { text: 'Rung 5' });
    expect(await pressed()).toEqual(['in Rung 5', 'Rung 5']);
  });

  test('a part of a window that is out of place is found, and so is what comes there later', async ({
    app,
    mcp,
    show,
    pressed,
  }) => {
    await place(app, 0, 0, 850, 2000);
    for (const rung of ['Rung 5', 'Rung 8']) {
      await show('SunkenLadder');
      await mcp.call('tap', { text: rung });
      expect(await pressed()).toEqual([`in ${rung}`, rung]);
    }
    await expectListedWhereDrawn(app, await mcp.call('get_screen_state'), 'Rung 2');
    await expectListedWhereDrawn(app, await show('Ladder'), 'Rung 2');
    await mcp.call('tap', { text: 'Rung 2' });
    expect((await trips(app, 'tap', { text: 'Rung 3' })).programs).toBe('input');
  });

  test.for([
    { when: 'before any touch', right: 860 },
    { when: 'where no tree can be read', right: 880, withheld: 'uiautomator' },
  ])('a secret is painted over where it is drawn, $when', async ({ right, withheld }, { app, mcp, show }) => {
    await place(app, 0, 400, right, 1900);
    await show('Shown', { text: 'marmalade-sky' });
    app.engine.services.vault.add('INVITE', 'marmalade-sky');
    const { x, y } = await drive(app.phone.address).find('Code marmalade-sky');
    app.relay.withhold(withheld);
    const taken = await mcp.raw('screenshot').finally(() => app.relay.withhold());
    const picture = await sharp(pictureOf(taken)).resize(1080, 2400).png().toBuffer();
    const middle = await sharp(picture)
      .extract({ left: x - 10, top: y - 10, width: 20, height: 20 })
      .toBuffer();
    expect(await coveredShare(middle)).toBe(1);
  });

  test('where no tree can be read the result says so, and the touch makes the check', async ({ app, mcp, show }) => {
    await place(app, 0, 84, 840, 2000);
    await show('Ladder');
    app.relay.withhold('uiautomator');
    try {
      await expect(mcp.call('tap', { text: 'Rung 5' })).rejects.toMatchObject(
        failure('missed', 'could not be checked'),
      );
      expect(await trips(app, 'tap', { text: 'Rung 5' })).toEqual({
        text: expect.not.stringMatching(/positions/i),
        programs: 'input',
      });
    } finally {
      app.relay.withhold();
    }
  });
});

describe('on the whole screen', () => {
  test.beforeEach(({ app }) => place(app, 0, 0, 1080, 2400).then(() => {}));

  test('native tabs get their frames from the device once, and their bar takes what is under it', async ({
    app,
    mcp,
    show,
  }) => {
    expect(await show('NativeTabs')).toMatch(/^blocked by the tab bar: e\d+ button "Low"$/m);
    await mcp.call('tap', { text: 'Profile' });
    const screen = await mcp.call('get_screen_state');
    expect(screen).not.toContain('estimated');
    await expectListedWhereDrawn(app, screen, 'Feed');
    expect((await trips(app, 'tap', { ref: refOf(screen, 'Feed') })).programs).toBe('input');
  });

  test('a pager that turned while Appglass was away is read from the device', async ({ app, mcp, show }) => {
    await show('Pager');
    await mcp.call('disconnect_metro');
    await drive(app.phone.address).tap('Next');
    await drive(app.phone.address).shows('Second page');
    await mcp.call('scan_metro');
    await connected(app.engine);
    expect((await mcp.call('get_screen_state')).match(/\w+ page/g)).toEqual(['Second page']);
  });

  test('React Native 0.81 edge to edge is listed where it is drawn, in a modal too', async ({ app, show }) => {
    await expectListedWhereDrawn(app, await show('Ladder'), 'Rung 5');
    await expectListedWhereDrawn(app, await show('LadderModal', { modal: true }), 'Step 5');
  });

  test('a turned screen is checked once too', async ({ app, mcp, show, pressed }) => {
    await mcp.call('manage_device', { action: 'rotate', value: 'landscape' });
    try {
      await show('Ladder');
      expect((await trips(app, 'tap', { text: 'Rung 1' })).programs).toMatch(/uiautomator input$/);
      expect((await trips(app, 'tap', { text: 'Rung 2' })).programs).toBe('input');
      expect(await pressed()).toEqual(['in Rung 1', 'Rung 1', 'in Rung 2', 'Rung 2']);
    } finally {
      await mcp.call('manage_device', { action: 'rotate', value: 'portrait' });
    }
  });

  test('a view that only lays out blocks nothing, and one with a native view does', async ({ mcp, show, pressed }) => {
    await show('Wrapped');
    await mcp.call('tap', { text: 'Beneath' });
    expect(await pressed()).toEqual(['Beneath']);
    await show('Wrapped', { collapsable: false });
    await expect(mcp.call('tap', { text: 'Beneath' })).rejects.toMatchObject(failure('blocked'));
  });

  test('only the page that a pager shows is listed and touched', async ({ mcp, show, pressed }) => {
    expect((await show('Pager', { initialPage: 1 })).match(/\w+ page/g)).toEqual(['Second page']);
    expect(await mcp.call('tap', { text: 'Next' })).toContain('Third page');
    expect(await pressed()).toEqual(['next of Second']);
    expect(await mcp.call('swipe', { direction: 'right' })).toContain('Second page');
  });
});
