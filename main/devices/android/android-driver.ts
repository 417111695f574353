import type { AdbDaemonTransport, AdbServerClient } from '@yume-chan/adb';
import { Call } from '../../base/call.ts';
import type { Config } from '../../base/config.ts';
import { messageOf, ToolError } from '../../base/errors.ts';
import { isListening } from '../../base/ports.ts';
import { repeat } from '../../base/repeat.ts';
import type { Device } from '../device.ts';
import type { Devices } from '../devices.ts';
import { AndroidDevice } from './android-device.ts';
import { AndroidShell, type OpenService } from './shell.ts';

const RETRY_MS = 1000;
const CONNECT_TIMEOUT_MS = 5000;

/** Keeps `devices` in step with the adb server's list and with the adbd addresses that were connected by hand. */
export class AndroidDriver implements AsyncDisposable {
  readonly #stopped = new AbortController();
  /** An address without a transport has dropped, and is tried again. */
  readonly #direct = new Map<string, AdbDaemonTransport | undefined>();

  constructor(
    private readonly config: Config,
    private readonly devices: Devices,
  ) {}

  start(): void {
    const { signal } = this.#stopped;
    if (this.config.devices.includes('android')) repeat(RETRY_MS, signal, () => this.#followServer());
    repeat(RETRY_MS, signal, async () => {
      using call = new Call(CONNECT_TIMEOUT_MS, signal);
      await Promise.allSettled(
        [...this.#direct].filter(([, transport]) => !transport).map(([address]) => this.connect(address, call)),
      );
    });
  }

  async connect(address: string, call: Call): Promise<Device> {
    const known = this.devices.get(address);
    if (known) return known;
    const { connectAdbd } = await import('./direct-adbd.ts');
    using step = call.step(CONNECT_TIMEOUT_MS);
    const transport = await connectAdbd(address, this.config.home, step).catch((cause: unknown) => {
      throw new ToolError('device_unreachable', `No adbd answers at ${address}: ${messageOf(cause)}`, {
        hint: 'Check the address, and accept the debugging prompt if the device shows one.',
        cause,
      });
    });
    this.#direct.set(address, transport);
    const dropped = () => {
      if (this.#direct.get(address) !== transport) return;
      this.#direct.set(address, undefined);
      this.devices.remove(address);
    };
    void transport.disconnected.then(dropped, dropped);
    return this.#add(address, (service) => transport.connect(service), step);
  }

  async [Symbol.asyncDispose](): Promise<void> {
    this.#stopped.abort();
    await Promise.allSettled([...this.#direct.values()].map(async (transport) => transport?.close()));
  }

  async #add(serial: string, open: OpenService, call: Call): Promise<Device> {
    const device = await AndroidDevice.describe(serial, new AndroidShell(serial, open), call);
    this.devices.add(device);
    return device;
  }

  /** Returns when the adb server goes away. */
  async #followServer(): Promise<void> {
    const { signal } = this.#stopped;
    if (!(await isListening(this.config.adbServerPort))) return;
    const [{ AdbServerClient }, { AdbServerNodeTcpConnector }] = await Promise.all([
      import('@yume-chan/adb'),
      import('@yume-chan/adb-server-node-tcp'),
    ]);
    const client = new AdbServerClient(
      new AdbServerNodeTcpConnector({ host: '127.0.0.1', port: this.config.adbServerPort }),
    );
    const updates = await client.createConnection('host:track-devices', { signal });
    const listed = new Set<string>();
    try {
      for (;;) await this.#follow(client, listed, await updates.readString());
    } finally {
      for (const serial of listed) this.devices.remove(serial);
    }
  }

  async #follow(client: AdbServerClient, listed: Set<string>, list: string): Promise<void> {
    const ready = new Set([...list.matchAll(/^(.+)\tdevice$/gm)].map(([, serial = '']) => serial));
    for (const serial of listed) if (!ready.has(serial) && listed.delete(serial)) this.devices.remove(serial);
    using call = new Call(CONNECT_TIMEOUT_MS, this.#stopped.signal);
    const arrivals = [...ready].filter((serial) => !this.devices.get(serial));
    await Promise.allSettled(
      arrivals.map(async (serial) => {
        await this.#add(serial, (service) => client.createDeviceConnection({ serial }, service), call);
        listed.add(serial);
      }),
    );
  }
}
