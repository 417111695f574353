import type { AdbServerClient } from '@yume-chan/adb';
import type { Call } from '../../base/call.ts';
import type { Config } from '../../base/config.ts';
import { isAborted, isConnectionLost } from '../../base/expected-errors.ts';
import { ignoring } from '../../base/faults.ts';
import { isListening, LOOPBACK } from '../../base/ports.ts';
import type { Helpers } from '../helpers.ts';
import { refusal } from '../refusal.ts';
import type { AndroidLink } from './android-device.ts';
import { AndroidShell, type Argv } from './shell.ts';

/** Each serial with its state. A state can be several words. */
const parseDeviceList = (list: string): Map<string, string> =>
  new Map([...list.matchAll(/^(.+?)\t(.+)$/gm)].map(([, serial = '', state = '']) => [serial, state]));

/** The adb server, spoken to directly: that saves a process for each command. */
export class AdbServer {
  constructor(
    private readonly config: Config,
    private readonly helpers: Helpers,
  ) {}

  isRunning(): Promise<boolean> {
    return isListening(this.config.adbServerPort);
  }

  /** A server that runs is left alone: an adb of another version would restart it. */
  async ensureRunning(call: Call): Promise<void> {
    if (await this.isRunning()) return;
    const { ok, output } = await this.#adb(['start-server'], call);
    if (!ok) throw refusal('The adb server did not start', output, 'Run `adb start-server` to see why.');
  }

  /** `host:devices` answers once, and `host:track-devices` after every change. */
  async *lists(
    service: 'host:devices' | 'host:track-devices',
    signal: AbortSignal,
  ): AsyncGenerator<Map<string, string>> {
    const connection = await (await this.#client()).createConnection(service, { signal });
    try {
      for (;;) yield parseDeviceList(await connection.readString());
    } finally {
      await connection.dispose().catch(ignoring(isConnectionLost, isAborted));
    }
  }

  async link(serial: string): Promise<AndroidLink> {
    const client = await this.#client();
    const shell = new AndroidShell(serial, (service) => client.createDeviceConnection({ serial }, service));
    const console = async (args: Argv, call: Call) => {
      const { ok, output } = await this.#adb(['-s', serial, 'emu', ...args], call);
      if (!ok || /^KO\b/m.test(output))
        throw refusal(`${serial} refused ${args[0]}`, output, 'Check that ~/.emulator_console_auth_token is readable.');
    };
    return {
      shell,
      env: this.config.env,
      console: serial.startsWith('emulator-') ? console : undefined,
      reverse: (port, call) => shell.reverse(port, call, true),
    };
  }

  #adb(args: Argv, call: Call) {
    return this.helpers.run('adb', ['-P', this.config.adbServerPort, ...args], call);
  }

  async #client(): Promise<AdbServerClient> {
    const [{ AdbServerClient }, { AdbServerNodeTcpConnector }] = await Promise.all([
      import('@yume-chan/adb'),
      import('@yume-chan/adb-server-node-tcp'),
    ]);
    return new AdbServerClient(
      new AdbServerNodeTcpConnector({ host: LOOPBACK, port: this.config.adbServerPort, noDelay: true }),
    );
  }
}
