import { expect } from 'vitest';
import { Registry } from '../../main/calls/registry.ts';
import { LIMITS } from '../../main/features/flows/format/flow.ts';
import { FlowLoader } from '../../main/features/flows/format/load.ts';
import { TOOLS } from '../../main/features/index.ts';
import { appTest } from '../support/test.ts';
import { median, record } from './measure.ts';

const test = appTest();
const TARGET_MS = 6000;
const CHECKOUT = `appId: dev.appglass.shop
---
- launchApp
- tapOn: Email
- inputText: shopper@example.com
- tapOn: Password
- inputText: open-sesame-42
- tapOn: Sign in
- assertVisible: Amber Tumbler
- tapOn: Amber Tumbler
- tapOn: Add to cart
- assertVisible: Cart (1)
- back
- tapOn: Cobalt Vase
- tapOn: Add to cart
- tapOn: { id: view-cart }
- tapOn: { id: gift-wrap }
- assertVisible: Total $63.00
- tapOn: Check out
- tapOn: Place order
- assertVisible: Order \\d+ placed
- assertNoErrors
`;

test('a 20-step flow on the sample app', { timeout: 300_000 }, async ({ mcp, app }) => {
  let result = '';
  const ours = await median(5, async () => (result = await mcp.call('run_flow', { yaml: CHECKOUT })));
  expect(result).toMatch(/^passed flow: 20 steps/);
  // The floor is the time inside the tools that the last run called; the rest is the runner's own.
  const calls = app.engine.services.timeline.list('call');
  const run = calls.findLast(({ tool }) => tool === 'run_flow');
  const floor = calls.filter(({ parent }) => parent === run.id).reduce((sum, { durationMs }) => sum + durationMs, 0);
  record({
    work: 'run_flow, 20 steps from a cold launch',
    ours,
    floor,
    result,
    target: 'under 6 s',
    met: ours < TARGET_MS,
  });
});

test('checking a flow takes time in proportion to its size', async () => {
  const registry = new Registry(TOOLS);
  const check = (steps) =>
    median(5, () => new FlowLoader(registry, '.').fromText('- tapOn: { text: Pay, below: Total }\n'.repeat(steps)));
  const [ours, tenth] = [await check(LIMITS.steps), await check(LIMITS.steps / 10)];
  record({ work: 'check a flow of 2,000 steps', ours, target: 'under 20 times a flow of 200', met: ours < 20 * tenth });
});
