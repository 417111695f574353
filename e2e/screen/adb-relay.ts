import { once } from 'node:events';
import net from 'node:net';

/** Stands between an adb client and a phone, and can keep the phone's answers back as a slow device does. */
export async function startAdbRelay(address) {
  let hold;
  let spoil;
  const commands: string[] = [];
  const server = net.createServer({ noDelay: true }, (client) => {
    const phone = net.connect({ host: '127.0.0.1', port: Number(address.split(':')[1]), noDelay: true });
    client.on('data', (bytes) => {
      if (hold?.command.test(bytes.toString('latin1'))) {
        const { until } = hold;
        hold = undefined;
        phone.pause();
        void until().finally(() => phone.resume());
      }
      const [, command] = /(?:shell,v2,raw|exec):([^\0]*)/.exec(bytes.toString('latin1')) ?? [];
      if (command) commands.push(command);
      phone.write(spoil ? Buffer.from(bytes.toString('latin1').replace(spoil, spoil.toUpperCase()), 'latin1') : bytes);
    });
    phone.on('data', (bytes) => client.write(bytes));
    // `close` follows every error.
    phone.on('error', () => {}).on('close', () => client.destroy());
    client.on('error', () => {}).on('close', () => phone.destroy());
  });
  await once(server.listen(0, '127.0.0.1').unref(), 'listening');
  return {
    address: `127.0.0.1:${server.address().port}`,
    /** The command lines that were sent to the phone. */
    commands,
    /** Makes the phone lack a program, until this is called with none. */
    withhold: (program?) => void (spoil = program),
    /** The next command that matches runs at once, but nothing comes back from the phone before `until` resolves. */
    delayAnswer: (command, until) => void (hold = { command, until }),
    [Symbol.dispose]: () => void server.close(),
  };
}
