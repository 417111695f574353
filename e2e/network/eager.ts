import { expect } from 'vitest';

export const HEADER = 'appId: dev.appglass.shop\n---\n';
export const MOCK = { url: '/start/', method: 'POST', status: 202 };

/** What has reached the server of the eager app since this was last asked. */
export const received = async ({ api }) => (await fetch(`${api.url}/received`)).json();

/** Resolves once both requests of the app's start have ended, the later with `status`. */
export async function started(mcp, status) {
  await expect.poll(() => mcp.call('get_screen_state'), { timeout: 60_000 }).toContain(`Started ${status}`);
  expect(await mcp.call('execute_in_app', { expression: 'await atImport' })).toContain(String(status));
}
