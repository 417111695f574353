import { once } from 'node:events';
import net from 'node:net';

/** Stands between an adb client and a phone, and can keep the phone's answers back as a slow device does. */
export async function startAdbRelay(address) {
  let hold;
  const server = net.createServer({ noDelay: true }, (client) => {
    const phone = net.connect({ host: '127.0.0.1', port: Number(address.split(':')[1]), noDelay: true });
    client.on('data', (bytes) => {
      if (hold?.command.test(bytes.toString('latin1'))) {
        const { until } = hold;
        hold = undefined;
        phone.pause();
        void until().finally(() => phone.resume());
      }
      phone.write(bytes);
    });
    phone.on('data', (bytes) => client.write(bytes));
    // `close` follows every error.
    phone.on('error', () => {}).on('close', () => client.destroy());
    client.on('error', () => {}).on('close', () => phone.destroy());
  });
  await once(server.listen(0, '127.0.0.1').unref(), 'listening');
  return {
    address: `127.0.0.1:${server.address().port}`,
    /** The next command that matches runs at once, but nothing comes back from the phone before `until` resolves. */
    delayAnswer: (command, until) => void (hold = { command, until }),
    [Symbol.dispose]: () => void server.close(),
  };
}
