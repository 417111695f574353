import { expect } from 'vitest';
import { Call } from '../../main/base/call.ts';
import { inApp, startServer } from './server.ts';

/** Runs in the app. Resolves once the socket is open or has failed, and keeps what it hears in `heard`. */
function open(name, url) {
  const socket = (globalThis[name] = new WebSocket(url));
  socket.heard = [];
  socket.ended = new Promise((resolve) => socket.addEventListener('close', () => resolve(socket.heard)));
  return new Promise((resolve) => {
    for (const type of ['open', 'error', 'close'])
      socket.addEventListener(type, ({ code }) =>
        resolve(socket.heard.push(code ? `${code} ${socket.readyState}` : type)),
      );
  });
}

export async function expectSocketsToStop({ mcp, features }) {
  await using server = await startServer();
  const url = server.origin.replace('http', 'ws');
  const ended = (name) => inApp(mcp, (own) => globalThis[own].ended, name);
  const send = (name, frame) => inApp(mcp, (own, text) => globalThis[own].send(text), name, frame);
  const operation = (query) => JSON.stringify({ id: '1', type: 'subscribe', payload: { query } });

  await inApp(mcp, open, 'before', `${url}/before`);
  await mcp.call('network_condition', { mode: 'offline' });
  await send('before', 'kept back');
  await inApp(mcp, open, 'during', `${url}/during`);
  expect(await ended('before')).toEqual(['open', 'error', '1006 3']);
  expect(await ended('during')).toEqual(['error', '1006 3']);
  expect(await mcp.call('get_network_requests', { urlPattern: '/during' })).toMatch(/WS .*failed.*simulated offline/);
  await mcp.call('network_condition', { mode: 'normal' });

  const { mocks, apps } = features.flows;
  using call = new Call(30_000);
  await using _block = await mocks.blockWrites(apps.pick({}), call);
  await inApp(mcp, open, 'after', `${url}/after`);
  await send('after', operation('query Cart { mutationCount }'));
  await send('after', operation('mutation Pay { pay }'));
  expect(await ended('after')).toEqual(['open', 'error', '1006 3']);
  await expect.poll(() => server.frames).toEqual(['/before', '/after', operation('query Cart { mutationCount }')]);
}
