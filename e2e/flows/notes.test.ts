import { existsSync, readFileSync } from 'node:fs';
import { describe, expect, vi } from 'vitest';
import { drive } from '../phone/phone.ts';
import { CHROMIUM, openDashboard, openPanel } from '../support/browser.ts';
import { appTest } from '../support/test.ts';
import { failureOf, folderWith, lineOf } from './support.ts';

const test = appTest({ fixture: 'notes' });
const HEADER = 'appId: dev.appglass.shop\n---\n';
const notesFlow = (screen) =>
  `${HEADER}- launchApp\n- tapOn: ${screen}\n- assertVisible: 'Newest: Buy milk'\n- tapOn: Add\n- tapOn: Done\n- assertVisible: Closed after .*\n`;
const writesTo = async ({ project }) => Number(await (await fetch(`${project.api.url}/writes`)).text());

describe("Maestro's commands", () => {
  test('selectors by text, id, index, state, position and ancestry', async ({ mcp }) => {
    const picks = [
      ['{text: pick, index: 1}', 'Pear'],
      ['{text: Pick, childOf: {id: row-A.*}}', 'Apple'],
      ['{text: Pick, below: {id: row-Apple}}', 'Pear'],
      ['{text: Pick, above: {id: row-Pear}, rightOf: Apple, leftOf: Drop}', 'Apple'],
      ['{text: Pick, index: -1}', 'Pear'],
    ];
    const yaml = `
- tapOn: Widgets
${picks.map(([selector, fruit]) => `- tapOn: ${selector}\n- assertVisible: 'Last: ${fruit}'`).join('\n')}
- assertVisible: {id: row-Pear, containsChild: Pear, containsDescendants: [Pick, Drop]}
- assertNotVisible: {id: row-Pear, containsChild: Apple}
- assertNotVisible: Last
- assertVisible: {text: Locked, enabled: false}
- tapOn: Locked
- tapOn: {id: dark, checked: false}
- assertVisible: {text: Dark, checked: true}
- tapOn: {id: taps, point: '90%, 50%'}
- assertVisible: Taps (1)`;
    expect(await mcp.call('run_flow', { yaml })).toMatch(/^passed flow: 20 steps in .*\nscreen: .*Last: Pear/s);
  });

  test('taps, typing, keys and links', async ({ mcp }) => {
    const yaml = `
- tapOn: Widgets
- doubleTapOn: {id: taps}
- tapOn: {id: taps, repeat: 2}
- longPressOn: Taps (4)
- copyTextFrom: {id: last}
- tapOn: Code
- inputText: 007123
- eraseText: 3
- inputText: ' \${maestro.copiedText}'
- pressKey: Enter
- assertVisible: 'Last: sent 007 Last: held'
- tapOn: {id: field}
- eraseText
- inputRandomNumber: {length: 4}
- assertVisible: {id: field, text: '\\d{4}', focused: true}
- hideKeyboard
- assertVisible: {id: field, focused: false}
- back
- assertVisible: 'Last: back'
- openLink: notes://a?b=1&c=2
- assertVisible: 'Last: notes://a?b=1&c=2'`;
    expect(await mcp.call('run_flow', { yaml })).toMatch(/^passed flow: 21 steps/);
  });

  test('random text, the clipboard, traits, sizes and the state of the device', async ({ mcp, app }) => {
    const randoms = { Text: '[a-z]{8}', Email: '[a-z]+@example\\.com', PersonName: '[a-z]+ [a-z]+' };
    const yaml = `${HEADER}
- tapOn: Widgets
- assertVisible: {id: taps, traits: text, width: 996, tolerance: 3}
- assertNotVisible: {id: taps, traits: square}
- tapOn: Code
${Object.entries(randoms)
  .map(([kind, pattern]) => `- inputRandom${kind}\n- assertVisible: {id: field, text: '${pattern}'}\n- eraseText`)
  .join('\n')}
- setClipboard: from the clipboard
- pasteText
- pressKey: Backspace
- assertVisible: from the clipboar
- hideKeyboard
- setOrientation: LANDSCAPE_LEFT
- call: {tool: get_screen_state, expect: 2000x900}
- setOrientation: PORTRAIT
- setPermissions: {permissions: {camera: allow}}`;
    await mcp.call('run_flow', { yaml });
    const phone = drive(app.phone.address);
    const permissions = () => phone.shell('dumpsys package dev.appglass.shop');
    expect(await permissions()).toContain('CAMERA: granted=true');
    await mcp.call('run_flow', {
      yaml: `${HEADER}- killApp\n- launchApp: {permissions: {camera: deny}}\n- assertVisible: Planted`,
    });
    expect(await permissions()).not.toContain('CAMERA: granted=true');
    await mcp.call('run_flow', { yaml: '- setLocation: {latitude: 48.85, longitude: 2.35}' });
    expect(app.engine.services.timeline.list('call').at(-1).args).toMatchObject({ value: '48.85,2.35' });
  });

  test('scrolling and swiping', async ({ mcp }) => {
    const yaml = `
- tapOn: List
- assertNotVisible: Row 30
- scrollUntilVisible: {element: Row 30, speed: 90, timeout: 60000}
- assertNotVisible: Row 1
- scrollUntilVisible: {element: Row 1, direction: UP, speed: 90, timeout: 60000}
- scroll
- assertNotVisible: Row 1
- swipe: {direction: DOWN}
- waitForAnimationToEnd
- assertVisible: Row 1
- swipe: {start: '50%, 70%', end: '50%, 30%', duration: 1200}
- extendedWaitUntil: {notVisible: Row 1, timeout: 5000}
- swipe: {from: Row 8, direction: DOWN, duration: 100}
- assertVisible: Row 1
- scrollUntilVisible: {element: Row 12, centerElement: true, speed: 90, timeout: 60000}
- assertNotVisible: Row 1`;
    expect(await mcp.call('run_flow', { yaml })).toMatch(/^passed flow: 16 steps/);
    const { text } = await failureOf(mcp.call('run_flow', { yaml: '- tapOn: Row 40', waitMs: 0 }));
    expect(text).toMatch(/"Row 40" matches, but is off screen.*Next: Add scrollUntilVisible/s);
  });

  test('loops, conditions, subflows, hooks and variables', async ({ mcp }) => {
    using folder = folderWith({
      'parts/pick.yaml': `appId: dev.appglass.shop\nenv:\n  FRUIT: \${FRUIT || "Apple"}\n---\n- tapOn: {text: Pick, childOf: {id: 'row-\${FRUIT}'}}`,
      'main.yaml': `appId: dev.appglass.shop
onFlowStart: [tapOn: Widgets]
onFlowComplete: [tapOn: {id: taps}]
---
- repeat: {times: '\${TIMES}', commands: [tapOn: {id: taps}]}
- repeat: {while: {notVisible: Taps (4)}, commands: [tapOn: {id: taps}]}
- retry: {maxRetries: 3, commands: [tapOn: {id: taps}, assertVisible: Taps (6)]}
- runFlow: {file: parts/pick.yaml, env: {FRUIT: Pear}, when: {platform: Android, visible: Pear}}
- assertVisible: 'Last: Pear'
- runFlow: parts/pick.yaml
- runFlow: {when: {platform: iOS}, commands: [inputText: '\${ONLY_ON_IOS}']}
- runFlow: {when: {true: '\${TIMES > 2}'}, commands: [tapOn: Nothing]}
- tapOn: {text: Cookie banner, optional: true}
- assertVisible: 'Last: Apple'`,
    });
    const result = await mcp.call('run_flow', { path: folder.at('main.yaml'), env: { TIMES: 2 }, waitMs: 300 });
    expect(result).toMatch(/^passed main: \d+ steps, 2 skipped/);
    expect(result).toMatch(/warn tapOn "Cookie banner" at .*main\.yaml:13: Nothing on screen matches/);
    expect(await mcp.call('get_screen_state')).toContain('Taps (7)');
  });

  test('stopping, clearing and launching the app', async ({ mcp }) => {
    const yaml = `${HEADER}- tapOn: Widgets\n- launchApp: {stopApp: false}\n- assertVisible: Locked\n- stopApp\n- clearState\n- launchApp\n- assertVisible: Planted\n- tapOn: List\n- launchApp: {clearState: true}\n- assertVisible: Planted`;
    expect(await mcp.call('run_flow', { yaml })).toMatch(/^passed flow: 10 steps/);
    // A flow with a mock reloads in place of a restart, and must still bring the app to the front.
    await mcp.call('run_flow', {
      yaml: `${HEADER}- mock: {url: /none, status: 500}\n- pressKey: Home\n- launchApp\n- tapOn: List\n- assertVisible: Row 1`,
    });
  });

  test('a screenshot is held against its baseline, with a diff image', async ({ mcp }) => {
    using folder = folderWith({ 'look.yaml': '- assertScreenshot: shots/widgets' });
    const run = (more = {}) => mcp.call('run_flow', { path: folder.at('look.yaml'), ...more });
    await mcp.call('run_flow', {
      yaml: `- tapOn: Widgets\n- takeScreenshot: {path: '${folder.at('row')}', cropOn: {id: row-Pear}}\n- assertScreenshot: {path: '${folder.at('row')}', cropOn: {id: row-Pear}, thresholdPercentage: 100}`,
    });
    expect((await failureOf(run())).text).toContain('There is no baseline');
    await run({ updateBaselines: true });
    await run();
    await mcp.call('tap', { testID: 'dark' });
    expect((await failureOf(run())).text).toMatch(/matches \d+\.\d+% of its baseline, and 95% is needed/);
    expect(existsSync(folder.at('shots/widgets.diff.png'))).toBe(true);
    const take = (name) => mcp.call('run_flow', { yaml: `- takeScreenshot: '${folder.at(name)}'` });
    await take('row');
    expect((await failureOf(take('shots/widgets'))).text).toContain('exists, and was left as it is');
  });
});

describe('a recording replays', () => {
  async function expectReplay(mcp, steps) {
    const yaml = await mcp.call('save_flow');
    expect(yaml).toMatch(steps);
    await mcp.call('run_flow', { yaml });
  }

  test('a swipe, and a tap that scrolled to its element', async ({ mcp }) => {
    await mcp.call('tap', { text: 'List' });
    await mcp.call('swipe', { direction: 'up' });
    await mcp.call('tap', { text: 'Pick the last' });
    await expectReplay(mcp, /swipe:\n +start: .*duration: 300.*scrollUntilVisible:.*DOWN.*tapOn: Pick the last/s);
    expect(await mcp.call('get_screen_state')).toContain('"Picked"');
  });

  test('a tap that closed the keyboard, and the mocks that were left', async ({ mcp }) => {
    await mcp.call('tap', { text: 'Widgets' });
    await mcp.call('input_text', { testID: 'field', text: 'x' });
    await mcp.call('tap', { text: 'Low' });
    const [id] = /m\d+/.exec(await mcp.call('network_mock', { action: 'add', url: '/gone', status: 500 }));
    await mcp.call('network_mock', { action: 'add', url: '/kept', status: 500 });
    await mcp.call('network_mock', { action: 'remove', id });
    await mcp.call('network_mock', { action: 'clear' });
    await expectReplay(mcp, /hideKeyboard\n- tapOn: Low.*gone.*kept.*clearMocks\n- mock:\n +url: \/kept/s);
    expect(await mcp.call('get_screen_state')).toContain('Last: low');
  });
});

describe('a failure', () => {
  test('gives the step, its line, near matches, requests, errors and the screen, and leaves no mock', async ({
    mcp,
  }) => {
    const yaml =
      '- mock: {url: /notes, method: POST, status: 500}\n- tapOn: Planted\n- tapOn: Add\n- assertVisible: Newest\n- tapOn: Done';
    const { code, text } = await failureOf(mcp.call('run_flow', { yaml, waitMs: 1000 }));
    expect(code).toBe('flow_failed');
    expect(text).toMatch(/^failed flow: assertVisible "Newest" at yaml:4, after 3 passed steps/);
    expect(text).toMatch(/Nearest: e\d+ text "Newest: Buy milk"/);
    expect(text).toMatch(/net POST \/notes 500 \(r\d+, mocked by m\d+\)/);
    expect(text).toContain(`Saving failed  ${lineOf('planted.js', 'planted: logs')}`);
    expect(text).not.toContain('mocks active');
    expect(text).toMatch(/screen: .*button "DONE"/is);
    expect(await mcp.call('network_mock', { action: 'list' })).toBe('No mocks.');
  });

  test('is what each of our assertions gives when it does not hold', async ({ mcp }) => {
    const claims = {
      '- tapOn: Widgets\n- tapOn: Drop\n- assertNoErrors': 'The app logged 1 error. The first: err dropped Apple',
      '- assertRequest: /notes': 'Sent to "/notes": nothing',
      '- assertLog: dropped': 'holds "dropped"',
      '- assertRoute: Cart': 'no route',
      '- assertNotVisible: Pear': '"Pear" is still on screen',
      '- assertTrue: ${1 > 2}': 'The condition is false',
      '- inputText: lost': 'No field has the focus',
      '- call: {tool: execute_in_app, args: {expression: 1 + 1}, expect: 3}': 'does not hold "3"',
    };
    for (const [yaml, message] of Object.entries(claims))
      expect((await failureOf(mcp.call('run_flow', { yaml, waitMs: 500 }))).text).toContain(message);
  });

  test('by cancellation ends the flow and removes its mocks', async ({ mcp, app }) => {
    const cancel = new AbortController();
    const yaml =
      '- mock: {url: /notes, status: 500}\n- retry: {maxRetries: 3, commands: [extendedWaitUntil: {visible: Never, timeout: 600000}]}';
    const running = mcp.raw('run_flow', { yaml }, { signal: cancel.signal }).catch(() => {});
    await expect.poll(() => mcp.call('network_mock', { action: 'list' })).toContain('/notes');
    cancel.abort();
    await running;
    await expect.poll(() => mcp.call('network_mock', { action: 'list' })).toBe('No mocks.');
    await expect.poll(() => app.engine.features.flows.flowReports.list().at(-1).status).toBe('failed');
  });
});

test('a render profile says what rendered and why, and what a fix saved', async ({ mcp }) => {
  await mcp.call('tap', { text: 'Counter' });
  const profile = () => mcp.call('profile_renders', { yaml: '- tapOn: More' });
  const before = await profile();
  expect(before).toMatch(/^Item 3x \d+\.\d ms: prop style \(equal copy\) {2}src\/lab\.js:\d+$/m);
  expect(before).toMatch(/^Counter 1x .*: state #1 /m);
  expect(before).toMatch(/^Total 1x .*: context Count /m);
  expect(before).toMatch(/^Title 1x .*: parent /m);
  expect(before).not.toMatch(/^(Steady|Pressable|View|Text) /m);
  await mcp.call('tap', { text: 'Fix' });
  const after = await profile();
  expect(after).toMatch(/^5 renders in \d+ commits?; the previous run had 8/);
  expect(after).toMatch(/^Item 0x \(was 3x/m);
});

test('the accessibility check finds unlabelled and small controls, with their lines', async ({ mcp }) => {
  await mcp.call('tap', { text: 'Icons' });
  const [summary, ...findings] = (await mcp.call('check_accessibility')).split('\n');
  expect(summary).toContain('3 of 5 controls have a problem');
  expect(findings.map((line) => line.replace(/^e\d+ | < .*/g, ''))).toEqual([
    `button #blank has no label for screen readers  ${lineOf('lab.js', '"blank"')}`,
    `button "Close" #tiny is 24x24 to the touch, under 48x48  ${lineOf('lab.js', '"tiny"')}`,
    `button "×" #cross has no label for screen readers  ${lineOf('lab.js', '"cross"')}`,
  ]);
});

describe('the fault sweep', { timeout: 400_000 }, () => {
  // A tap waits 2.5 s for its request, so only a longer delay lets the flow overtake it.
  const TIMES = { slowMs: 5000, spinnerMs: 1000 };

  test('asks before it repeats a write', async ({ mcp, app }) => {
    const before = await writesTo(app);
    const failure = await failureOf(mcp.call('sweep_faults', { yaml: notesFlow('Planted') }));
    expect(failure).toMatchObject({
      code: 'writes_undecided',
      text: expect.stringMatching(/10 more times.*POST \/notes/),
    });
    expect(await writesTo(app)).toBe(before + 1);
  });

  test("finds every planted fault, each with a flow that reproduces it, and restores the developer's mocks", async ({
    mcp,
    app,
  }) => {
    await mcp.call('network_mock', {
      action: 'add',
      url: '/notes',
      method: 'GET',
      body: '{"notes":[{"title":"Buy milk"}]}',
      times: 1,
    });
    const [mocks, writes] = [await mcp.call('network_mock', { action: 'list' }), await writesTo(app)];
    const result = await mcp.call('sweep_faults', { yaml: notesFlow('Planted'), writes: 'recorded', ...TIMES });
    expect(await mcp.call('network_mock', { action: 'list' })).toBe(mocks);
    expect(await writesTo(app)).toBe(writes + 1);
    await mcp.call('network_mock', { action: 'clear' });

    expect(result).toMatch(/^9 findings in 2 requests x 5 faults\n/);
    const { trials } = app.engine.features.flows.flowReports.list().at(-1);
    const at = (mark) => expect.stringContaining(lineOf('planted.js', `planted: ${mark}`));
    const spinner = ['spinner', expect.stringContaining('<PlantedNotes>')];
    expect(
      Object.fromEntries(
        trials.map(({ request, fault, verdict, detail }) => [`${request} ${fault}`, [verdict, detail]]),
      ),
    ).toEqual({
      'GET /notes 500': spinner,
      'GET /notes offline': spinner,
      'GET /notes slow': ['coped', undefined],
      'GET /notes empty': ['crashed', at('no notes')],
      'GET /notes malformed': spinner,
      'POST /notes 500': ['error', at('logs')],
      'POST /notes offline': ['error', at('rejects unhandled')],
      'POST /notes slow': ['crashed', at('not saved yet')],
      'POST /notes empty': ['crashed', at('an empty answer')],
      'POST /notes malformed': ['error', expect.stringContaining('JSON')],
    });

    for (const [index, message] of [
      [0, 'assertNoSpinner'],
      [6, 'assertNoErrors'],
    ] as const) {
      const { file } = trials[index].reproduction;
      expect((await failureOf(mcp.call('run_flow', { path: file }))).text).toMatch(
        new RegExp(`^failed .*: ${message}`),
      );
      expect(
        await mcp.call('run_flow', { yaml: readFileSync(file, 'utf8').replace('tapOn: Planted', 'tapOn: Sound') }),
      ).toMatch(/^passed/);
    }
  });

  test('stops when the developer forbids acting, and does not take that for coping', async ({ mcp, app }) => {
    const { control, timeline } = app.engine.services;
    const forbid = ({ mockedBy }) => mockedBy && control.set({ readOnly: true });
    timeline.on('entry', forbid);
    const sweep = mcp.call('sweep_faults', { yaml: notesFlow('Sound'), writes: 'repeat', faults: ['slow'], slowMs: 1 });
    const { code } = await failureOf(sweep).finally(() => {
      timeline.off('entry', forbid);
      control.set({ readOnly: false });
    });
    expect(code).toBe('read_only');
    expect(app.engine.features.flows.flowReports.list().at(-1).trials).toEqual([]);
  });

  test('stops when its debugger is let go, and does not take that for a crash', async ({ mcp, app }) => {
    const { metros, apps } = app.engine.services;
    const { runtime } = apps.list().find((each) => each.runtime);
    // A sweep asks isUnmounted only while it judges a trial.
    const { screen } = runtime.capabilities;
    const ask = screen.ask.bind(screen);
    const spy = vi.spyOn(screen, 'ask').mockImplementation(async (method, ...rest) => {
      if (method === 'isUnmounted') await metros.release(runtime, 'the developer needs it');
      return ask(method, ...rest);
    });
    const sweep = mcp.call('sweep_faults', {
      yaml: notesFlow('Sound'),
      writes: 'repeat',
      only: 'GET',
      faults: ['500'],
    });
    const { code } = await failureOf(sweep).finally(() => {
      spy.mockRestore();
      return mcp.call('connect_app', { port: app.project.port });
    });
    expect(code).toBe('app_gone');
    expect(app.engine.features.flows.flowReports.list().at(-1).trials).toEqual([]);
  });

  test('calls what an error boundary caught an error, not a crash', async ({ mcp, app }) => {
    await mcp.call('sweep_faults', { yaml: notesFlow('Guarded'), writes: 'repeat', only: 'GET', faults: ['empty'] });
    expect(app.engine.features.flows.flowReports.list().at(-1).trials).toMatchObject([{ verdict: 'error' }]);
  });

  test('finds nothing in the sound twin', async ({ mcp }) => {
    const result = await mcp.call('sweep_faults', { yaml: notesFlow('Sound'), writes: 'repeat', ...TIMES });
    expect(result).toMatch(/^0 findings in 2 requests x 5 faults\n/);
    expect(result.match(/coped: 500, offline, slow, empty, malformed/g)).toHaveLength(2);
  });
});

test.skipIf(!CHROMIUM)('the Flows panel runs, records and shows each kind of report', async ({ mcp, app, browser }) => {
  const page = await openDashboard(browser, app.engine);
  await openPanel(page, 'Flows');
  const report = page.getByRole('region', { name: 'Report', exact: true });
  const start = async (what, yaml) => {
    await page.getByRole('button', { name: 'Run, sweep or profile…' }).click();
    await page.getByRole('textbox').fill(yaml);
    await page.getByRole('dialog').getByRole('button', { name: what, exact: true }).click();
    await page.getByRole('button', { name: 'Start', exact: true }).click();
  };
  await start('Run', '- tapOn: Counter\n- assertVisible: Total 0');
  await report.getByText('assertVisible "Total 0"').waitFor();
  await start('Profile renders', '- tapOn: More');
  await report.getByText('prop style (equal copy) × 3').waitFor();
  await page.getByRole('button', { name: 'Check accessibility' }).click();
  await report.getByText('2 controls checked').waitFor();

  using folder = folderWith();
  await page.getByRole('button', { name: 'Record…' }).click();
  await page.getByRole('region', { name: 'The flow' }).getByText('tapOn: More').waitFor();
  await page.getByLabel('Save as').fill(folder.at('counter.yaml'));
  await page.getByRole('button', { name: 'Save', exact: true }).click();
  await page
    .getByRole('status')
    .getByText(/saved \d+ steps/)
    .waitFor();
  await page.getByRole('button', { name: 'Close' }).click();
  expect(await mcp.call('run_flow', { path: folder.at('counter.yaml') })).toMatch(/^passed counter/);

  await mcp.call('sweep_faults', { yaml: notesFlow('Planted'), writes: 'repeat', only: 'GET', faults: ['empty'] });
  await report.getByRole('cell', { name: 'crashed' }).waitFor();
  await report.getByRole('button', { name: 'Reproduce' }).click();
  await report.getByText('What went wrong').waitFor();
  await page.getByRole('button', { name: 'Show its calls' }).click();
  await page
    .getByRole('region', { name: 'Call details' })
    .getByText(/^failed GET/)
    .waitFor();
  expect(page.errors).toEqual([]);
  await page.close();
});
