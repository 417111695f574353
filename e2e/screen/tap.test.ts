import fc from 'fast-check';
import { describe, expect } from 'vitest';
import { refOf } from '../support/mcp.ts';
import { failure, pointOf, sceneTest } from './scenes.ts';

const test = sceneTest();

describe('reading', () => {
  test('a screen is listed in reading order, with what cannot be reached set apart', async ({ show }) => {
    const screen = await show('Targets');
    expect(screen.indexOf('"Save"')).toBeLessThan(screen.indexOf('"Save draft"'));
    for (const line of [
      '"Locked" disabled',
      '#hold long-press only',
      'button <TrashIcon> onPress=emptyTrash',
      'switch #free off',
      'image "Logo" data:image/png',
      'links "Terms"',
    ])
      expect(screen).toContain(line);
    expect(screen).toMatch(/^blocked by #veil: e\d+ button "Covered"$/m);
    expect(screen).not.toContain('Invisible');
  });

  test('pressablesOnly leaves texts out, and fullText keeps them whole', async ({ mcp, show }) => {
    expect(await show('Essay')).toContain('… [+73 chars]');
    expect(await mcp.call('get_screen_state', { fullText: true })).toContain('word end"');
    expect(await mcp.call('get_screen_state', { pressablesOnly: true })).toContain('nothing to press');
  });

  test('under a modal no row is reachable, not even one that runs off the screen', async ({ mcp, show, pressed }) => {
    const screen = await show('Rows', { modal: true });
    expect(screen).toContain('a modal is open');
    expect(screen).not.toMatch(/Row|No control/);
    for (const text of ['Row 1', 'Row 12'])
      await expect(mcp.call('tap', { text })).rejects.toMatchObject(failure('blocked', 'covered by a modal'));
    expect(await pressed()).toEqual([]);
    expect(await show('Notice', { modal: true })).toContain('note No control was found in a modal');
  });

  test("a native stack's title and back button are listed and work, and the history has each route", async ({
    mcp,
    show,
  }) => {
    await show('Stack');
    expect(await mcp.call('tap', { text: 'Open' })).toMatch(
      /route Inbox -> Message \{id\}[^]*button "Back"[^]*text "Message"/,
    );
    expect(await mcp.call('get_screen_state', { fullParams: true })).toContain('Message {"id":7}');
    expect(await mcp.call('get_screen_state')).toMatch(/^not shown: 1 inactive screen$/m);
    expect(await mcp.call('wait_for', { route: 'message' })).toContain('route Message');
    expect(await mcp.call('tap', { text: 'Back' })).toContain('-> Inbox');
    expect(await mcp.call('get_screen_state', { includeHistory: true })).toMatch(
      /newest first:\n {2}Inbox {2}[\d.]+ s so far\n {2}Message {2}[\d.]+ s\n {2}Inbox/,
    );
  });

  test('native tabs are listed and work, and only the selected page is read', async ({ mcp, show }) => {
    const screen = await show('NativeTabs');
    expect(screen).toMatch(/tab "Feed" selected[^]*tab "Profile"/);
    expect(screen).not.toContain('Profile page');
    expect(await mcp.call('tap', { text: 'Profile' })).toMatch(/\+ e\d+ text "Profile page"/);
  });
});

describe('finding the target', () => {
  test('by exact label, any script, index, component, wrapper, ref and point', async ({ mcp, show, pressed }) => {
    const screen = await show('Targets');
    const targets = [
      [{ text: 'save' }, 'Save'],
      [{ text: 'draft' }, 'Save draft'],
      [{ text: '東京' }, 'Удалить 東京'],
      [{ text: "don't ask" }, 'Don’t ask'],
      [{ text: 'Remove', index: 1 }, 'second remove'],
      [{ component: 'TrashIcon' }, 'trash'],
      [{ component: 'Dot', maxTraversalDepth: 3 }, 'trash'],
      [{ testID: 'wrapper' }, 'Wrapped'],
      [{ testID: 'card' }, 'card'],
      [{ ref: refOf(screen, '"Inner"') }, 'Inner'],
      [pointOf(screen, '"Remove"'), 'first remove'],
      [{ text: 'Terms' }, 'terms'],
    ];
    for (const [target] of targets) expect(await mcp.call('tap', target)).toMatch(/onPress .*ran/);
    expect(await mcp.call('tap', { text: 'Inner', strategy: 'fiber', count: 2 })).toContain('2 times');
    expect(await pressed()).toEqual([...targets.map(([, name]) => name), 'Inner', 'Inner']);
  });

  test('a refusal names its cause and sends no touch', async ({ mcp, show, pressed }) => {
    await show('Targets');
    const refusals = [
      [{ text: 'Remove' }, 'ambiguous', '2 elements match'],
      [{ text: 'Remove', index: 2 }, 'ambiguous', 'no index 2'],
      [{ text: 'Sav drft', strategy: 'fiber' }, 'not_found', 'Nearest:\n  e\\d+ button "Save draft"'],
      [{ text: 'Save', strategy: 'coordinate' }, 'bad_arguments', 'needs x and y'],
      [{ component: 'Dot', maxTraversalDepth: 1 }, 'not_found', ''],
      [{ text: 'Locked' }, 'disabled', ''],
      [{ text: 'Covered' }, 'blocked', 'covered by #veil'],
      [{ testID: 'hold' }, 'no_effect', 'only answers a long press'],
      [{ x: 900, y: 10 }, 'off_screen', 'outside the 900x2000 screen'],
      [{ ref: 'e999999' }, 'stale_ref', ''],
      [{ text: 'Save', x: 1, y: 1 }, 'bad_arguments', ''],
      [{ x: 1 }, 'bad_arguments', ''],
    ];
    for (const [target, code, text] of refusals)
      await expect(mcp.call('tap', target)).rejects.toMatchObject(failure(code, text));
    expect(await pressed()).toEqual([]);
  });

  test('a ref whose element has gone is stale', async ({ mcp, show }) => {
    const ref = refOf(await show('Targets'), '"Save"');
    await show('Targets');
    await expect(mcp.call('tap', { ref })).rejects.toMatchObject(failure('stale_ref', 'no longer on screen'));
  });

  test.for([
    ['Rows', {}, { text: 'Row 35' }, 'Row 35', 'down'],
    ['Shelves', {}, { text: 'Book 15' }, 'Book 15', 'right'],
    ['Orders', {}, { testID: 'order-350' }, 'Order 350', 'down'],
    ['Orders', { measured: true }, { text: 'Order 120' }, 'Order 120', 'down'],
    ['Orders', { inverted: true }, { text: 'Order 150' }, 'Order 150', 'up'],
  ])('it scrolls to a row of %s %j', async ([scene, props, target, name, scrolled], { app, mcp, show, pressed }) => {
    await show(scene, props);
    expect(await mcp.call('tap', target)).toContain('(scrolled to it): onPress ran');
    expect(app.engine.services.timeline.list('call').at(-1).target.cleared).toEqual({ scrolled });
    expect(await pressed()).toEqual([name]);
  });

  test('a list is put back when the row is not in it, and one that a user cannot scroll stays', async ({
    mcp,
    show,
  }) => {
    await show('Orders');
    await expect(mcp.call('tap', { testID: 'invoice-300', strategy: 'fiber' })).rejects.toMatchObject(
      failure('not_found'),
    );
    expect(await mcp.call('get_screen_state')).toContain('#orders at top');
    await show('Rows', { scrollEnabled: false });
    await expect(mcp.call('tap', { text: 'Row 35' })).rejects.toMatchObject(failure('off_screen'));
  });

  test('it waits for a target to stand still, and follows one that the native driver moved', async ({
    mcp,
    show,
    pressed,
  }) => {
    await show('Sliding');
    await mcp.call('tap', { text: 'Sliding' });
    const before = pointOf(await show('Drawer'), '"Moved"');
    await mcp.call('tap', { text: 'Move' });
    expect(pointOf(await mcp.call('get_screen_state'), '"Moved"').y - before.y).toBeGreaterThan(600);
    await mcp.call('tap', { text: 'Moved' });
    expect(await pressed()).toEqual(['Move', 'Moved']);
  });

  test.for(['landscape', 'landscape_right', 'portrait'])(
    'a corner button is hit in %s',
    async (value, { mcp, show, pressed, onTestFinished }) => {
      onTestFinished(() => mcp.call('manage_device', { action: 'rotate', value: 'portrait' }));
      await show('Corner');
      await mcp.call('manage_device', { action: 'rotate', value });
      const size = value === 'portrait' ? '900x2000' : '2000x900';
      await expect.poll(() => mcp.call('get_screen_state')).toContain(size);
      expect(await mcp.call('screenshot')).toContain(size);
      await mcp.call('tap', { text: 'Corner' });
      await mcp.call('tap', pointOf(await mcp.call('get_screen_state'), 'Corner'));
      expect(await pressed()).toEqual(['Corner', 'Corner']);
    },
  );
});

describe('the evidence', () => {
  test('a long press says which handler ran', async ({ mcp, show }) => {
    const screen = await show('Targets');
    expect(await mcp.call('android_long_press', pointOf(screen, '#hold'))).toMatch(
      /^held .*onLongPress of e\d+ button "Hold me" ran/,
    );
    expect(await mcp.call('tap', { text: 'Save', duration: 600 })).toContain('onPress ran; it has no onLongPress');
  });

  test('a touch that does nothing is a failure', async ({ mcp, show }) => {
    await show('Targets');
    expect(await mcp.call('tap', { testID: 'free' })).toContain('now on');
    expect(await mcp.call('tap', { testID: 'free', native: true })).toContain('now off');
    expect(await mcp.call('tap', { testID: 'free', verify: true })).toMatch(/now on[^]*pixels <?[\d.]+% changed/);
    const [, systemRef] = /(e\d+) switch #free/.exec(await mcp.call('get_screen_state', { native: true }));
    expect(await mcp.call('tap', { testID: 'free', strategy: 'accessibility' })).toContain(`tapped ${systemRef} `);
    await expect(mcp.call('tap', { testID: 'stuck' })).rejects.toMatchObject(failure('no_effect', 'still off'));
    await expect(mcp.call('tap', { text: 'Stolen' })).rejects.toMatchObject(
      failure('missed', 'its onPress did not run'),
    );
    await expect(mcp.call('tap', { text: 'Just words' })).rejects.toMatchObject(
      failure('no_effect', 'no press handler ran'),
    );
    expect(await mcp.call('tap', { text: 'Save', verify: false })).toMatch(
      /^sent a touch to e\d+ button "Save", not verified\.$/,
    );
  });

  test('a clock, a spinner and a poller neither hold a receipt nor count as its effect', async ({ mcp, show }) => {
    await show('Loops');
    await expect(mcp.call('tap', { text: 'Just words' })).rejects.toMatchObject(
      failure('no_effect', 'Settled in .*\nno change on screen\n~ .*"Clock \\d+" \\(was changing already\\)'),
    );
    await show('Poller');
    await mcp.call('wait_for', { request: 'GET /products 401' });
    expect(await mcp.call('tap', { text: 'Idle' })).toContain('Settled in');
  });

  test('a system dialog is read and answered through the accessibility tree', async ({ mcp, show, pressed }) => {
    await show('Targets');
    const receipt = await mcp.call('tap', { text: 'Ask' });
    expect(receipt).toMatch(/text "Really leave\?"[^]*a system window, in front of the app/);
    await expect(mcp.call('tap', { text: 'Save' })).rejects.toMatchObject(
      failure('blocked', 'covered by a system window'),
    );
    expect(await mcp.call('tap', { ref: refOf(receipt, '"LEAVE"') })).toContain('#hold long-press only');
    expect(await pressed()).toEqual(['Ask', 'left']);
    expect(await mcp.call('tap', { text: 'Ask', duration: 900 })).toContain('text "Held long"');
    await mcp.call('tap', { text: 'OK' });
  });

  test('on generated layouts, a tap reaches the handler that it named or sends no touch', async ({
    mcp,
    show,
    pressed,
  }) => {
    const style = fc.record(
      {
        position: fc.constant('absolute'),
        left: fc.integer({ min: -30, max: 120 }),
        top: fc.integer({ min: -30, max: 120 }),
        width: fc.integer({ min: 20, max: 200 }),
        height: fc.integer({ min: 20, max: 200 }),
        zIndex: fc.integer({ min: -1, max: 2 }),
        overflow: fc.constantFrom('visible', 'hidden'),
        pointerEvents: fc.constantFrom('auto', 'auto', 'auto', 'box-none', 'box-only', 'none'),
        transform: fc.tuple(
          fc.record({ translateX: fc.integer({ min: -40, max: 40 }) }),
          fc.record({ scale: fc.constantFrom(1, 0.5, 1.5) }),
        ),
      },
      { requiredKeys: ['position', 'left', 'top', 'width', 'height'] },
    );
    const box = (children) =>
      fc.record({ isButton: fc.constantFrom(true, true, false), hitSlop: fc.constantFrom(0, 0, 15), style, children });
    const layouts = fc.sample(
      fc.array(box(fc.array(box(fc.constant([])), { maxLength: 2 })), { minLength: 3, maxLength: 5 }),
      { seed: 5, numRuns: 20 },
    );
    const counts = { hit: 0, refused: 0 };
    for (const layout of layouts) {
      let next = 0;
      const named = (boxes) => boxes.map((one) => ({ ...one, id: `b${next++}`, children: named(one.children) }));
      const screen = await show('Layout', { boxes: named(layout) });
      const reachable = [...screen.matchAll(/^e\d+ button #(b\d+)/gm)].map(([, id]) => id);
      for (const testID of reachable) expect(await mcp.call('tap', { testID })).toContain('onPress ran');
      // Each refusal waits a second for the way to clear, so only some are tried.
      const blocked = counts.refused < 4 && /^blocked by .*: e\d+ button #(b\d+)/m.exec(screen)?.[1];
      if (blocked) await expect(mcp.call('tap', { testID: blocked })).rejects.toMatchObject(failure('blocked'));
      expect(await pressed()).toEqual(reachable);
      counts.hit += reachable.length;
      counts.refused += Number(Boolean(blocked));
    }
    expect(counts.hit).toBeGreaterThan(25);
    expect(counts.refused).toBe(4);
  });

  test('a full-screen LogBox is named, and never tapped through', async ({ mcp, show, pressed }) => {
    await show('Targets');
    await mcp.call('tap', { text: 'Crash' });
    await expect.poll(() => mcp.call('get_screen_state')).toMatch(/blocked by LogBox[^]*note LogBox is showing/);
    await expect.poll(() => mcp.call('screenshot')).toContain('note LogBox is showing');
    await expect(mcp.call('tap', { text: 'Save' })).rejects.toMatchObject(failure('blocked', 'covered by LogBox'));
    expect(await pressed()).toEqual(['Crash']);
    await mcp.call('reload_app');
  });
});
