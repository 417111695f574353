import { once } from 'node:events';
import net from 'node:net';

/** Relays to the adb server at `serverPort`, and notes each command line that is sent to a device. */
export async function startWiretap(serverPort) {
  const commands: string[] = [];
  const server = net.createServer({ noDelay: true }, (client) => {
    const upstream = net.connect({ port: serverPort, host: '127.0.0.1', noDelay: true });
    client.on('data', (data) => {
      const [, command] = /^[\da-f]{4}(?:shell|exec)[^:]*:(.*)/.exec(data.toString()) ?? [];
      if (command) commands.push(command);
    });
    for (const [from, to] of [
      [client, upstream],
      [upstream, client],
    ])
      from.on('error', () => to.destroy()).pipe(to);
  });
  await once(server.listen(0, '127.0.0.1'), 'listening');
  return {
    commands,
    port: (server.address() as net.AddressInfo).port,
    [Symbol.asyncDispose]: () => void server.close(),
  };
}
