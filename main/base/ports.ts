import { once } from 'node:events';
import net from 'node:net';
import { setTimeout as pause } from 'node:timers/promises';
import type { Call } from './call.ts';

export const LOOPBACK = '127.0.0.1';
const RETRY_MS = 50;

export function isListening(port: number, host = LOOPBACK): Promise<boolean> {
  return new Promise((resolve) => {
    const socket = net.connect(port, host, () => {
      socket.destroy();
      resolve(true);
    });
    socket.on('error', () => resolve(false));
  });
}

/** A server that says nothing when it starts or ends can only be asked again. */
export async function untilListening(port: number, call: Call, wanted = true): Promise<void> {
  while ((await isListening(port)) !== wanted) await call.race(pause(RETRY_MS));
}

/** A loopback port that was free a moment ago, for a program that cannot be given port 0. */
export async function freePort(): Promise<number> {
  const server = net.createServer().listen(0, LOOPBACK);
  await once(server, 'listening');
  const { port } = server.address() as net.AddressInfo;
  await once(server.close(), 'close');
  return port;
}
