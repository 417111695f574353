import { once } from 'node:events';
import { readFileSync } from 'node:fs';
import { WebSocket } from 'ws';
import { packagePath } from '../../main/base/package.ts';
import { SOCKET_PATH, TOKEN_PROTOCOL } from '../../shared/dashboard/protocol.ts';
import { createRequester } from '../../shared/dashboard/rpc.ts';

/** The dashboard's side of the socket, with no page around it. */
export async function connectViewer({ info: { dashboardUrl } }, token = new URL(dashboardUrl).hash.slice(1)) {
  const socket = new WebSocket(`ws://${new URL(dashboardUrl).host}${SOCKET_PATH}`, TOKEN_PROTOCOL + token);
  const requester = createRequester(
    (text) => socket.send(text),
    () => {},
  );
  socket.on('message', (data: Buffer) => requester.receive(data.toString()));
  await once(socket, 'open');
  return {
    socket,
    ask: (method, params = undefined) => requester.request(method, params),
    [Symbol.dispose]: () => socket.terminate(),
  };
}

/** What axe finds wrong with the page, one line for each element. */
export async function accessibilityFaults(page) {
  if (!(await page.evaluate(() => 'axe' in window)))
    await page.evaluate(readFileSync(packagePath('node_modules', 'axe-core', 'axe.min.js'), 'utf8'));
  const { violations } = await page.evaluate(() => window.axe.run({ resultTypes: ['violations'] }));
  return violations.flatMap(({ id, nodes }) =>
    nodes.map(({ html, failureSummary }) => `${id}: ${html.slice(0, 160)} ${failureSummary}`),
  );
}

export const callRow = (page, text) =>
  page.getByRole('region', { name: 'Calls' }).getByRole('button').filter({ hasText: text }).last();

export const button = (page, name) => page.getByRole('button', { name, exact: true });

/** The parts of a result that come from the developer. */
export const notesOf = (result) => result.content.slice(1).flatMap(({ text }) => text ?? []);
