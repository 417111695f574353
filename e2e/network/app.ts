import { appTest, perFile } from '../support/test.ts';
import { startServer } from './server.ts';

/** Tests that share one app and one `server`. Each starts with a reloaded app, no mocks and an empty view of the requests. */
export const trafficTest = (options = { fixture: 'traffic' }) =>
  appTest(options).extend({
    server: perFile(startServer),
    mcp: async ({ app: { mcp }, server }, use) => {
      await mcp.call('network_mock', { action: 'clear' });
      await mcp.call('network_condition', { mode: 'normal' });
      await mcp.call('reload_app');
      await mcp.call('clear_network');
      server.received.length = 0;
      await use(mcp);
    },
  });
