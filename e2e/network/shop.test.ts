import { expect } from 'vitest';
import { signIn } from '../support/app.ts';
import { appTest } from '../support/test.ts';

const test = appTest();

test('x', async ({ mcp }) => {
  console.log(await mcp.call('network_mock', { action: 'add', url: '/products', set: { 'products[0].name': 'Zed' } }));
  console.log(await signIn(mcp));
  console.log(await mcp.call('network_mock', { action: 'add', url: '/session', status: 500, body: { error: 'Down' } }));
  await mcp.call('reload_app');
  console.log(await signIn(mcp));
  console.log(await mcp.call('get_network_requests'));
  expect(1).toBe(1);
});
