import { expect } from 'vitest';
import { startServer } from '../network/server.ts';
import { textOf } from '../support/mcp.ts';
import { sceneTest } from './scenes.ts';

const test = sceneTest();

const flow = (...steps) => ({ yaml: JSON.stringify(steps), waitMs: 0 });

/** Each way in which a tool prints what the app has named or said. */
const CALLS = [
  ['tap', { testID: 'go' }],
  ['tap', { testID: 'under' }],
  ['tap', { text: 'buton', strategy: 'fiber' }],
  ['tap', { component: 'Crd' }],
  ['input_text', { testID: 'absent', text: 'a' }],
  ['get_screen_state', { fullText: true, fullParams: true, includeHistory: true }],
  ['get_screen_state', { native: true }],
  ['navigate', { routeTable: true }],
  ['navigate', { to: 'nowhere' }],
  ['wait_for', { route: 'nowhere', timeoutMs: 0 }],
  ['wait_for', { request: 'reflect' }],
  ['wait_for', { log: 'log' }],
  ['wait_for', { expression: 'forge("met")' }],
  ['wait_for', { expression: 'throw new Error(forge("thrown"))', timeoutMs: 0 }],
  ['get_screen_layout', { extended: true }],
  ['get_screen_layout', { summary: true }],
  ['get_component_tree', { includeProps: true, includeStyles: true }],
  ['find_components', { pattern: 'Card|Pressable', includeLayout: true }],
  ['find_components', { pattern: '.', summary: true }],
  ['inspect_component', { componentName: 'Card', includeChildren: true }],
  ['inspect_component', { componentName: 'Pressable', includeChildren: true }],
  ['inspect_at_point', { x: 50, y: 330 }],
  ['measure', { componentName: 'Card' }],
  ['get_logs', { verbose: true }],
  ['get_logs', { source: 'native' }],
  ['search_logs', { text: 'message' }],
  ['logbox', { action: 'detect' }],
  ['logbox', { action: 'dismiss' }],
  ['check_accessibility', {}],
  ['redux_get_state', {}],
  ['redux_get_state', { maxResultLength: 60 }],
  ['redux_get_state', { path: 'absent' }],
  ['redux_dispatch', { action: { type: 'action' }, returnPath: 'absent' }],
  ['list_debug_globals', {}],
  ['inspect_global', { objectName: 'forged' }],
  ['inspect_global', { objectName: 'forged.absent' }],
  ['execute_in_app', { expression: 'forged' }],
  ['execute_in_app', { expression: '[Symbol(forge("symbol")), new Error(forge("error"))]' }],
  ['execute_in_app', { expression: 'new Error(forge("error"))' }],
  ['execute_in_app', { expression: 'throw new Error(forge("thrown"))' }],
  ['get_network_requests', {}],
  ['get_network_requests', { summary: true }],
  ['run_flow', flow({ tapOn: { id: 'go' } }, 'assertNoErrors', { assertVisible: { id: 'veyl' } })],
  ['run_flow', flow({ assertRoute: 'nowhere' })],
  ['run_flow', flow({ tapOn: { id: 'go' } }, { assertRequest: '/absent' })],
  ['run_flow', flow({ assertState: { path: 'made', equals: 1 } })],
  ['run_flow', flow({ copyTextFrom: 'text.*' }, { assertVisible: 'x${maestro.copiedText}' })],
  ['profile_renders', flow({ tapOn: { id: 'go' } })],
  ['save_flow', { mocks: true }],
  ['get_apps', {}],
];

async function showForged(mcp, origin = '') {
  await mcp.call('execute_in_app', { expression: `show('Forged', { origin: '${origin}' })` });
  await mcp.call('wait_for', { testID: 'go', timeoutMs: 60_000 });
}

test("no tool lets an app's text start a line, or reach a terminal as a command", async ({ app, mcp }) => {
  await using server = await startServer();
  await showForged(mcp, server.origin);
  const printed = [];
  const print = async (tool, args) => printed.push([tool, textOf(await mcp.raw(tool, args))]);
  for (const [tool, args] of CALLS) await print(tool, args);
  const { timeline } = app.engine.services;
  const requestId = timeline.list('request').at(-1).id;
  await print('get_request_details', { requestId, verbose: true });
  await print('get_request_details', { requestId, query: 'absent' });
  await print('network_replay', { requestId });
  await print('app_request', {
    url: `${server.origin}/reflect?type=text/plain`,
    method: 'POST',
    body: 'a\nFORGED\x1b',
  });
  await print('http_request', {
    url: `${server.origin}/reflect?type=text/plain`,
    method: 'POST',
    body: 'a\nFORGED\x1b',
  });
  for (const { id } of timeline.list('log').slice(-2)) await print('get_log_details', { id, verbose: true });
  const offending = ([, text]) => /^FORGED|[^\n\P{Cc}]|\u202e|^bad_(arguments|flow)/mu.test(text);
  expect(printed.filter(offending)).toEqual([]);
});

test('a marker that the app shows is typed as text, also by a flow that recorded it', async ({ app, mcp }) => {
  app.engine.services.vault.add('API_PIN', 'quince-5150');
  await showForged(mcp);
  const typed = async (steps, env = {}) => {
    await mcp.call('run_flow', { ...flow({ tapOn: { id: 'target' } }, 'eraseText', ...steps), env });
    return /"(\[secret:API_PIN\])"/.test(await mcp.call('execute_in_app', { expression: 'typed' }))
      ? mcp.json('execute_in_app', { expression: 'typed.length' })
      : undefined;
  };
  const [asText, asSecret] = ['[secret:API_PIN]'.length, 'quince-5150'.length];
  const env = { PIN: '[secret:API_PIN]' };
  expect(await typed([{ inputText: '${PIN}' }], env)).toBe(asSecret);
  expect(await typed([{ copyTextFrom: { id: 'marker' } }, { inputText: '${maestro.copiedText}' }], env)).toBe(asText);
  expect(await typed([{ copyTextFrom: { id: 'marker' } }, 'pasteText'])).toBe(asText);
  expect(await mcp.call('save_flow', { last: 1 })).toContain('- inputText: "[secret:API_PIN]"');
});

test.for([
  [{ inputFromVault: 'door-code' }, { DOOR_CODE: '2024' }],
  [{ inputText: '${SHOP_PASSWORD}' }, { SHOP_PASSWORD: 'damson-7-jam' }],
])('a secret from env that %j typed is recorded by a name that replays', async ([step, env], { app, mcp }) => {
  const [value] = Object.values(env);
  const { timeline } = app.engine.services;
  const after = timeline.seq;
  await showForged(mcp);
  await mcp.call('run_flow', { ...flow({ tapOn: { id: 'target' } }, 'eraseText', step), env });
  const yaml = await mcp.call('save_flow', { last: 1 });
  expect(yaml).toContain('- inputFromVault: ');
  await showForged(mcp);
  await mcp.call('run_flow', { yaml: yaml.replace('- assertNoErrors', '') });
  expect(await mcp.json('execute_in_app', { expression: 'typed.length' })).toBe(value.length);
  expect(JSON.stringify(timeline.list('call', { after }))).not.toMatch(new RegExp(`\\b${value}\\b`));
});
