import { describe, expect } from 'vitest';
import { inApp } from '../network/server.ts';
import { withoutAppglass } from '../support/bare-debugger.ts';
import { appTest } from '../support/test.ts';

const test = appTest({ fixture: 'awkward', phoneArgs: ['--start-scripts'] });

async function attachLate(app) {
  await using _bare = await withoutAppglass(app, 'toolkitStore');
}

describe.for([
  ['made after Appglass came', (app) => app.mcp.call('reload_app'), true],
  ['made before Appglass came', attachLate, false],
])('stores %s', ([, start, isUntouched]) => {
  async function receiptOf(app, onPress) {
    await start(app);
    await app.mcp.call('execute_in_app', { expression: `void (globalThis.onPress = ${String(onPress)})` });
    return /^redux (.*)$/m.exec(await app.mcp.call('tap', { testID: 'press' }))?.[1];
  }

  test('name thunks, batched and nested actions in order, and never data', async ({ app }) => {
    const named = await receiptOf(app, () => {
      const stop = plainStore.subscribe(() => (stop(), plainStore.dispatch({ type: 'nested' })));
      plainStore.dispatch({ type: 'up' });
      toolkitStore.dispatch((dispatch) => dispatch(listActions.added({ type: 'data/payload' })));
      toolkitStore.dispatch({ type: 'idle' });
      for (const action of Array(2).fill(listActions.batched())) toolkitStore.dispatch(action);
      toolkitStore.dispatch(listActions.batched());
    });
    expect(named).toBe('up, nested, list/added, idle, list/batched (x3)');
    expect(await inApp(app.mcp, () => String(Object.getPrototypeOf).includes('[native code]'))).toBe(isUntouched);
  });

  test('count a flood exactly, and say what was cut', async ({ app }) => {
    const { timeline } = app.engine.services;
    const after = timeline.seq;
    const named = await receiptOf(app, () => {
      for (let payload = 0; payload < 5000; payload++) plainStore.dispatch({ type: 'up', payload });
      plainStore.dispatch({ type: 'last' });
    });
    expect(named).toBe('up (x5000), last; 4971 came too fast to keep their payloads and order');
    const actions = timeline.list('action', { after });
    expect(actions).toHaveLength(32);
    expect(actions[1]).toMatchObject({ store: 'plainStore', payload: { payload: 1 }, changed: ['count'] });
  });
});
