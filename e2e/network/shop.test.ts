import { expect } from 'vitest';
import { signIn } from '../support/app.ts';
import { appTest } from '../support/test.ts';

const test = appTest();

test('a receipt lists its requests, and names the mock that changed one', async ({ mcp }) => {
  await mcp.call('network_mock', { action: 'add', url: '/products', set: { 'products[0].name': 'Zed' } });
  const receipt = await signIn(mcp);
  expect(receipt).toContain('button "Zed · $18.00"');
  expect(receipt).toMatch(/net POST \/session 200 \(r\d+\)\nnet GET \/products 200 \(r\d+, mocked by m1\)/);
  await mcp.call('network_mock', { action: 'clear' });
});
