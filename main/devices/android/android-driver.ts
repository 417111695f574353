import type { AdbDaemonTransport } from '@yume-chan/adb';
import { Call } from '../../base/call.ts';
import type { Config } from '../../base/config.ts';
import { describeError, messageOf, ToolError } from '../../base/errors.ts';
import { isAborted, isConnectionLost, isToolError } from '../../base/expected-errors.ts';
import { ignoring } from '../../base/faults.ts';
import { KeyedQueue } from '../../base/queue.ts';
import { repeat } from '../../base/repeat.ts';
import type { Device } from '../device.ts';
import type { Devices } from '../devices.ts';
import type { Driver, Listing, Survey } from '../driver.ts';
import type { Helpers } from '../helpers.ts';
import { poll } from '../poll.ts';
import { AdbServer } from './adb-server.ts';
import { AndroidDevice } from './android-device.ts';
import { launchAvd, listAvds } from './avds.ts';

const ignoringNotReady = ignoring(isToolError, isConnectionLost, isAborted);

const RETRY_MS = 1000;
const CONNECT_TIMEOUT_MS = 10_000;
const ADVICE: Record<string, string> = {
  unauthorized: 'Unlock it and accept the USB debugging prompt.',
  offline: 'Wait if it is booting; otherwise replug it, or run `adb reconnect offline`.',
  'no permissions': 'Add a udev rule for it, and join the plugdev group.',
  starting: 'It has not finished booting.',
  disconnected: 'It is tried again every second.',
};

const kindOf = (serial: string): Listing['kind'] =>
  serial.startsWith('emulator-') ? 'emulator' : /:\d+$|\._tcp/.test(serial) ? 'network' : 'physical';

/** Keeps `devices` in step with the adb server's list and with the adbd addresses that were connected by hand. */
export class AndroidDriver implements Driver, AsyncDisposable {
  readonly platform = 'android';
  readonly #stopped = new AbortController();
  readonly #server: AdbServer;
  readonly #turns = new KeyedQueue();
  /** An address without a transport has dropped, and is tried again. */
  readonly #direct = new Map<string, AdbDaemonTransport | undefined>();
  readonly #fromServer = new Map<string, AndroidDevice>();
  readonly #devServerPorts = new Set<number>();
  #states = new Map<string, string>();
  #avds?: string[];

  constructor(
    private readonly config: Config,
    private readonly devices: Devices,
    private readonly helpers: Helpers,
  ) {
    this.#server = new AdbServer(config, helpers);
  }

  start(): void {
    const { signal } = this.#stopped;
    if (this.#mayDiscover) repeat(RETRY_MS, signal, () => this.#followServer().catch(ignoringNotReady));
    repeat(RETRY_MS, signal, async () => {
      using call = new Call(CONNECT_TIMEOUT_MS, signal);
      const dropped = [...this.#direct].filter(([, transport]) => !transport);
      const reconnecting = dropped.map(([address]) => this.connect(address, call).catch(ignoringNotReady));
      // adb lists a device well before it has booted far enough to be described.
      await Promise.all([this.#admitArrivals(), ...reconnecting]);
    });
  }

  /** Lets every device of the adb server, now and when one is plugged in, reach a dev server as `localhost`. */
  shareDevServer(port: number): void {
    this.#devServerPorts.add(port);
    for (const device of this.#fromServer.values()) void this.#reverse(device, [port]);
  }

  unshareDevServer(port: number): void {
    this.#devServerPorts.delete(port);
  }

  async connect(address: string, call: Call): Promise<Device> {
    using _turn = await this.#turns.enter(address, call);
    const known = this.devices.get(address);
    if (known) return known;
    const { connectAdbd, linkTo } = await import('./direct-adbd.ts');
    using step = call.step(CONNECT_TIMEOUT_MS);
    const transport = await connectAdbd(address, this.config.env, step).catch((cause: unknown) => {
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
    try {
      const device = await AndroidDevice.describe(linkTo(transport, this.config.env), step);
      this.devices.add(device);
      return device;
    } catch (error) {
      await transport.close();
      throw error;
    }
  }

  async survey(call: Call, refresh: boolean): Promise<Survey> {
    const notes: string[] = [];
    if (this.#mayDiscover) {
      await this.#askServer(call).catch((error: unknown) => notes.push(describeError(error)));
      if (refresh || !this.#avds) this.#avds = await listAvds(this.helpers, call);
    }
    const listings = [...new Set([...this.#states.keys(), ...this.#direct.keys()])].map((serial) =>
      this.#listing(serial),
    );
    const off = (this.#avds ?? []).filter((avd) => !this.#running(avd));
    return {
      notes,
      listings: [
        ...listings,
        ...off.map((id): Listing => ({ id, name: id, platform: 'android', kind: 'emulator', state: 'off' })),
      ],
    };
  }

  async boot({ id }: Listing, call: Call): Promise<Device> {
    using booting = call.step(call.remainingMs);
    await this.#server.ensureRunning(booting);
    await launchAvd(id, this.helpers, this.config.home, booting);
    const device = await booting.until(this.devices, 'changed', () => this.#running(id));
    // adbd restarts while the system comes up.
    if (device && (await poll(() => device.hasBooted(booting).catch(ignoringNotReady), booting))) return device;
    throw new ToolError('timeout', `${id} has not finished booting.`, { hint: 'list_devices shows when it is ready.' });
  }

  async [Symbol.asyncDispose](): Promise<void> {
    this.#stopped.abort();
    const closing = [...this.#direct.values()].map(async (transport) => transport?.close());
    await Promise.all(closing.map((each) => each.catch(ignoringNotReady)));
  }

  get #mayDiscover(): boolean {
    return this.config.devices.includes('android');
  }

  #running(avd: string): AndroidDevice | undefined {
    return [...this.#fromServer.values()].find((device) => device.avd === avd);
  }

  #listing(id: string): Listing {
    const base = { id, platform: 'android', kind: kindOf(id) } as const;
    const device = this.devices.get(id);
    if (device instanceof AndroidDevice) return { ...base, name: device.name, system: device.system, state: 'ready' };
    const reported = this.#states.get(id) ?? 'disconnected';
    const state = reported === 'device' ? 'starting' : reported.replace(/^(no permissions).*/, '$1');
    return { ...base, name: id, state, advice: ADVICE[state] };
  }

  async #askServer(call: Call): Promise<void> {
    await this.#server.ensureRunning(call);
    for await (const states of this.#server.lists('host:devices', call.signal)) return call.race(this.#follow(states));
  }

  /** Returns when the adb server goes away. */
  async #followServer(): Promise<void> {
    if (!(await this.#server.isRunning())) return;
    try {
      for await (const states of this.#server.lists('host:track-devices', this.#stopped.signal))
        void this.#follow(states);
    } finally {
      await this.#follow(new Map());
    }
  }

  #follow(states: Map<string, string>): Promise<void> {
    this.#states = states;
    for (const serial of this.#fromServer.keys())
      if (states.get(serial) !== 'device' && this.#fromServer.delete(serial)) this.devices.remove(serial);
    return this.#admitArrivals();
  }

  async #admitArrivals(): Promise<void> {
    await Promise.all([...this.#states.keys()].map((serial) => this.#admit(serial).catch(ignoringNotReady)));
  }

  async #admit(serial: string): Promise<void> {
    const isWaiting = () => this.#states.get(serial) === 'device' && !this.devices.get(serial);
    if (!isWaiting()) return;
    using call = new Call(CONNECT_TIMEOUT_MS, this.#stopped.signal);
    using _turn = await this.#turns.enter(serial, call);
    const device = isWaiting() && (await AndroidDevice.describe(await this.#server.link(serial), call));
    if (!device || !isWaiting()) return;
    this.#fromServer.set(serial, device);
    this.devices.add(device);
    await this.#reverse(device, [...this.#devServerPorts]);
  }

  /** Nobody asked for these, so a failure is no error: `reverse_port` repeats one and says what is wrong. */
  async #reverse(device: AndroidDevice, ports: number[]): Promise<void> {
    using call = new Call(CONNECT_TIMEOUT_MS, this.#stopped.signal);
    await Promise.all(ports.map((port) => device.ports.reverse(port, call).catch(ignoringNotReady)));
  }
}
