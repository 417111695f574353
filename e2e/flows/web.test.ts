import { once } from 'node:events';
import http from 'node:http';
import { expect } from 'vitest';
import { CHROMIUM } from '../support/browser.ts';
import { startEngine } from '../support/engine.ts';
import { test } from '../support/test.ts';

const PAGE = `<!doctype html><meta name="viewport" content="width=device-width"><title>Greeter</title>
<form action="/hello"><input name="who" placeholder="Name" style="height: 30px"><button style="height: 30px">Greet</button></form>`;

test.skipIf(!CHROMIUM)('a web flow runs, and is recorded with the page that it began on', async () => {
  const server = http.createServer(({ url }, response) =>
    response.writeHead(200, { 'content-type': 'text/html' }).end(url.includes('who=Ada') ? '<p>Hello, Ada</p>' : PAGE),
  );
  await once(server.listen(0, '127.0.0.1'), 'listening');
  using _server = { [Symbol.dispose]: () => void server.close().closeAllConnections() };
  const url = `http://127.0.0.1:${(server.address() as { port }).port}/`;
  await using engine = await startEngine({ APPGLASS_DEVICES: 'web' });
  await engine.mcp.call('connect_app', { url });

  const yaml = `url: ${url}\n---\n- launchApp\n- tapOn: Name\n- inputText: Ada\n- tapOn: Greet\n- assertVisible: Hello, Ada`;
  expect(await engine.mcp.call('run_flow', { yaml })).toMatch(/^passed flow: 5 steps/);
  const recorded = await engine.mcp.call('save_flow', { last: 4 });
  expect(recorded).toContain(`url: ${url.slice(0, -1)}`);
  expect(await engine.mcp.call('run_flow', { yaml: recorded })).toMatch(/^passed recorded/);
  expect(await engine.mcp.call('get_screen_state')).toContain('Hello, Ada');
});
