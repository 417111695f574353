import { describe, expect, test } from 'vitest';
import { parseAllDocuments } from 'yaml';
import { step } from '../../../calls/flow-steps.ts';
import { Registry } from '../../../calls/registry.ts';
import { Timeline } from '../../../timeline/timeline.ts';
import { Vault } from '../../../vault/vault.ts';
import { TOOLS } from '../../index.ts';
import { recordFlow } from './record.ts';
import { isReplayable, joinTyping, toSteps } from './steps.ts';

const registry = new Registry(TOOLS);
const on = (selector, more) => ({ target: { selector, ...more } });
const [PAY, EMAIL] = [on({ testID: 'pay' }), on({ testID: 'email' })];
const callOf = (tool, args, more) => ({
  tool,
  args,
  effect: registry.get(tool).effect,
  status: 'ok',
  caller: { role: 'agent' },
  ...more,
});

/** The steps of the last of these calls, each as `{command: input}`. */
function stepsOf(...calls) {
  const around = { size: { width: 200, height: 400 }, mocks: new Map() };
  const steps = calls.map((call) => toSteps(callOf(...call), registry, around)).at(-1);
  return steps?.map(({ command, input }) => ({ [command]: input }));
}

describe("each tool's steps", () => {
  const path = [
    { x: 100, y: 300 },
    { x: 100, y: 100 },
  ];
  const asCall = (tool, args) => [tool, args, {}, [{ call: { tool, args } }]];
  const CASES = [
    ['tap', { ref: 'e1' }, on({ text: 'Cart (1)', index: 1 }), [{ tapOn: { text: 'Cart \\(1\\)', index: 1 } }]],
    ['tap', { ref: 'e1', count: 2 }, PAY, [{ doubleTapOn: { id: 'pay' } }]],
    ['tap', { ref: 'e1', duration: 800 }, PAY, [{ longPressOn: { id: 'pay' } }]],
    ['tap', path[0], { target: { path } }, [{ tapOn: { point: '50%,75%' } }]],
    [
      'tap',
      { ref: 'e1' },
      on({ testID: 'pay' }, { cleared: { keyboard: true, scrolled: 'down' } }),
      [
        { hideKeyboard: {} },
        { scrollUntilVisible: { element: { id: 'pay' }, direction: 'DOWN' } },
        { tapOn: { id: 'pay' } },
      ],
    ],
    ['tap', { ref: 'e1' }, on({ text: 'Row', index: 3 }, { cleared: { scrolled: 'down' } }), undefined],
    [
      'input_text',
      { testID: 'email', text: 'a', replace: true },
      EMAIL,
      [{ tapOn: { id: 'email' } }, { eraseText: { charactersToErase: 1000 } }, { inputText: { text: 'a' } }],
    ],
    ['input_text', { secret: 'pin' }, {}, [{ inputFromVault: { name: 'pin' } }]],
    ['input_text', { text: 'hunter2' }, { target: { secure: true } }, [{ inputFromVault: { name: 'password' } }]],
    [
      'swipe',
      { direction: 'up', durationMs: 250 },
      { target: { path } },
      [{ swipe: { start: '50%,75%', end: '50%,25%', duration: 250 } }],
    ],
    ['press_key', { key: 'BACK' }, {}, [{ back: {} }]],
    ['press_key', { key: 'ENTER' }, {}, [{ pressKey: { key: 'enter' } }]],
    ['dismiss_keyboard', {}, {}, [{ hideKeyboard: {} }]],
    ['wait_for', { text: '$5', timeoutMs: 9 }, {}, [{ extendedWaitUntil: { visible: '.*\\$5.*', timeout: 9 } }]],
    ['reload_app', {}, {}, [{ launchApp: {} }]],
    ['manage_device', { action: 'launch', appId: 'a.b' }, {}, [{ launchApp: { appId: 'a.b', stopApp: false } }]],
    ['manage_device', { action: 'terminate', appId: 'a.b' }, {}, [{ stopApp: { appId: 'a.b' } }]],
    ['manage_device', { action: 'clear_data', appId: 'a.b' }, {}, [{ clearState: { appId: 'a.b' } }]],
    ['manage_device', { action: 'open_url', url: 'shop://cart' }, {}, [{ openLink: { link: 'shop://cart' } }]],
    ['manage_device', { action: 'boot' }, {}, []],
    ['network_mock', { action: 'clear' }, {}, [{ clearMocks: {} }]],
    asCall('network_condition', { mode: 'offline' }),
    asCall('write_storage', { key: 'seen', value: 'yes' }),
  ];

  test.for(CASES)('%s %j', ([tool, args, more, steps]) => {
    expect(stepsOf([tool, args, more])).toEqual(steps);
  });

  test('every tool that declares its steps has a case here', () => {
    const declared = TOOLS.filter(({ record }) => record).map(({ name }) => name);
    expect(CASES.map(([tool]) => tool)).toEqual(expect.arrayContaining(declared));
  });

  test('a field that the call before has focused is not tapped again', () => {
    const typing = ['input_text', { testID: 'email', text: 'a' }, EMAIL];
    expect(stepsOf(['tap', { ref: 'e1' }, EMAIL], typing)).toEqual([{ inputText: { text: 'a' } }]);
  });

  test('removing a mock adds the others again', () => {
    const add = (url, mockId) => ['network_mock', { action: 'add', url, status: 500 }, { facts: { mockId } }];
    expect(stepsOf(add('/a', 'm1'), add('/b', 'm2'), ['network_mock', { action: 'remove', id: 'm1' }])).toMatchObject([
      { clearMocks: {} },
      { mock: { url: '/b', status: 500 } },
    ]);
  });

  test('a call that failed or only read is not done again', () => {
    expect(isReplayable(callOf('tap', { text: 'Pay' }), registry)).toBe(true);
    expect(isReplayable(callOf('tap', { text: 'Pay' }, { status: 'failed' }), registry)).toBe(false);
    expect(isReplayable(callOf('get_screen_state', {}), registry)).toBe(false);
    expect(isReplayable(callOf('network_mock', { action: 'list' }, { effect: 'read' }), registry)).toBe(false);
  });
});

test('typing in pieces becomes one step, and the pieces of a password one secret', () => {
  const [type, secret] = [(text) => step('inputText', { text }), (name) => step('inputFromVault', { name })];
  expect(joinTyping([type('a'), type('b'), step('back'), step('back'), type('c'), secret('x'), secret('y')])).toEqual([
    type('ab'),
    step('back'),
    step('back'),
    type('c'),
    secret('password'),
  ]);
});

describe('a stretch of the timeline', () => {
  function session() {
    const vault = new Vault(false);
    const timeline = new Timeline({ logBuffer: 100, netBuffer: 100 }, vault);
    const app = { id: 'a1', runtime: { epoch: 1, identity: { appName: 'a.b' } } };
    const add = (kind, event) => timeline.add(kind, { app: app.id, epoch: app.runtime.epoch, ...event });
    return {
      add,
      tap: (testID, more) => add('call', callOf('tap', { testID }, { ...on({ testID }), ...more })),
      restart() {
        add('connection', { state: 'connecting' });
        app.runtime.epoch++;
        add('log', { level: 'info', message: 'in any words', divider: true });
      },
      async record(stretch) {
        const whole = { name: 'test', by: 'anyone', format: 'appglass', mocks: false, ...stretch };
        const { yaml, notes } = await recordFlow(whole, app, {
          timeline,
          registry,
          vault,
          network: { writtenMocks: new Map() },
        });
        return { steps: parseAllDocuments(yaml).at(-1).toJS(), notes };
      },
    };
  }
  const tapOn = (id) => ({ tapOn: { id } });

  test('begins at the last restart, and not at another divider', async () => {
    const { add, tap, restart, record } = session();
    tap('old');
    restart();
    tap('one');
    add('log', { level: 'info', message: 'some lines were missed', divider: true });
    tap('two');
    expect(await record()).toEqual({ steps: ['launchApp', tapOn('one'), tapOn('two'), 'assertNoErrors'], notes: [] });
  });

  test('asserts the route that an action led to, and the first new text at the end', async () => {
    const { add, tap, record } = session();
    tap('cart', { facts: { changedRoute: true, shownTexts: ['Total 5'] } });
    add('route', { path: ['Shop', 'Cart'] });
    tap('pay', { facts: { shownTexts: ['Total 7', '42', 'Hi [secret:name]', 'Order 12 placed.'] } });
    add('route', { path: ['Shop', 'Later'] });
    expect((await record()).steps.slice(1, -1)).toEqual([
      tapOn('cart'),
      { assertRoute: 'Shop > Cart' },
      tapOn('pay'),
      { assertVisible: 'Order \\d+ placed\\.' },
    ]);
  });

  test('can be narrowed, and then says that it has no launch', async () => {
    const { add, tap, record } = session();
    tap('one');
    const { id } = tap('two', { caller: { role: 'developer' } });
    tap('three');
    add('log', { level: 'error', message: 'boom' });
    expect(await record({ last: 1 })).toEqual({
      steps: [tapOn('three')],
      notes: [expect.stringContaining('not with a launch')],
    });
    expect((await record({ by: 'developer' })).steps).toEqual([tapOn('two'), 'assertNoErrors']);
    expect((await record({ from: id })).steps).toEqual([tapOn('two'), tapOn('three')]);
    await expect(record({ from: 'c99' })).rejects.toMatchObject({ code: 'unknown_call' });
  });

  test('with no action is refused', async () => {
    await expect(session().record()).rejects.toMatchObject({ code: 'nothing_to_record' });
  });
});
