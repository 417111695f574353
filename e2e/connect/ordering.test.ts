import { expect } from 'vitest';
import { NOTICE_BINDING, NOTICE_GLOBAL } from '../../shared/notice.ts';
import { startFakeMetro } from '../support/fake-metro.ts';
import { test } from '../support/test.ts';

test('an event that arrives together with an earlier answer is taken as the newer of the two', async ({ mcp }) => {
  await using metro = await startFakeMetro();
  const { context } = metro.add('pixel');
  Object.defineProperty(context, NOTICE_GLOBAL, {
    get() {
      queueMicrotask(() => context[NOTICE_BINDING]('the newer notice'));
      return 'the older notice';
    },
  });
  await mcp.call('connect_app', { port: metro.port });
  await mcp.call('execute_in_app', { expression: '1' });
  expect(await mcp.call('get_apps')).toContain('note the newer notice');
});
