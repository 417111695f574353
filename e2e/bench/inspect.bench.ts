import { expect, test } from 'vitest';
import { filesOf } from '../support/edited-project.ts';
import { signIn, startApp } from '../support/app.ts';
import { median, middleOf, record } from './measure.ts';

const RUNS = 9;
const INSPECTIONS = [
  ['get_screen_layout', {}],
  ['get_component_tree', {}],
  ['find_components', { pattern: 'ProductRow' }],
  ['inspect_component', { componentName: 'ProductRow' }],
  ['inspect_at_point', { x: 400, y: 315 }],
  ['measure', { componentName: 'CartButton' }],
  ['redux_get_state', {}],
  ['get_bundle_status', {}],
];

test('inspection, edits and reloads on the sample app', { timeout: 600_000 }, async () => {
  await using app = await startApp();
  const { mcp, engine } = app;
  await signIn(mcp);
  await mcp.call('wait_for', { testID: 'product-1' });
  for (const [tool, args] of INSPECTIONS) {
    let result = '';
    const ours = await median(RUNS, async () => (result = await mcp.call(tool, args)));
    record({ work: tool, ours, result, target: 'under 100 ms', met: ours < 100 });
  }

  // The app and the bench share a clock, so the app itself says when it took the edit.
  const files = filesOf(app.project);
  const lags = [];
  let result = '';
  for (let run = 0; run < RUNS; run++) {
    const since = Date.now();
    files.edit('src/components/Glass.tsx', /$/, `globalThis.acceptedAt = Date.now(); // ${run}\n`);
    result = await mcp.call('get_refresh_status', { since, sincePath: 'Glass', timeoutMs: 60_000 });
    const confirmedAt = Date.now();
    lags.push(confirmedAt - Number(await mcp.call('execute_in_app', { expression: 'acceptedAt' })));
  }
  expect(result).toContain('applied by Fast Refresh');
  record({
    work: 'confirm an edit, after the app runs its code',
    ours: middleOf(lags),
    result,
    target: 'under 100 ms',
    met: middleOf(lags) < 100,
  });

  // The app's own restart: from the request until it logs its first commit, with no tool in between.
  files.edit(
    'src/App.tsx',
    'export default function App() {',
    "$&\n  require('react').useLayoutEffect(() => console.log('first commit'), []);",
  );
  await mcp.call('get_refresh_status', { sincePath: 'App.tsx', timeoutMs: 60_000 });
  const [runtime] = engine.services.runtimes.list();
  const floor = await median(
    5,
    () =>
      new Promise((resolve) => {
        const onEvent = (_method, { args }) =>
          args?.[0]?.value === 'first commit' && resolve(runtime.cdp.off('event', onEvent));
        runtime.cdp.on('event', onEvent);
        void runtime.cdp.send('Page.reload');
      }),
    async () => void (await mcp.call('get_component_tree')),
  );
  const ours = await median(
    5,
    () => mcp.call('reload_app'),
    async () => void (await mcp.call('get_component_tree')),
  );
  record({ work: 'reload_app', ours, floor, target: 'within 1.5x of the floor', met: ours <= 1.5 * floor });
});
