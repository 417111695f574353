import type { AdbSocket } from '@yume-chan/adb';
import type { Call } from '../../base/call.ts';
import { messageOf, ToolError } from '../../base/errors.ts';

/** Opens one adb service on a device, through the adb server or straight to its adbd. */
export type OpenService = (service: string) => PromiseLike<AdbSocket> | AdbSocket;

export interface ShellResult {
  stdout: Buffer;
  stderr: string;
  exitCode: number;
}

const CHANNEL = { stdout: 1, stderr: 2, exit: 3 };
const FRAME_HEADER_BYTES = 5;

/** The device's shell parses every command, whatever the host did. */
const quoteWord = (word: string | number) => `'${String(word).replaceAll("'", String.raw`'\''`)}'`;

export type Argv = readonly (string | number)[];

export class AndroidShell {
  constructor(
    private readonly serial: string,
    private readonly open: OpenService,
  ) {}

  /** Runs commands in one round trip, each only if the one before succeeded. */
  async run(commands: readonly Argv[], call: Call): Promise<ShellResult> {
    const bytes = await this.read(
      `shell,v2,raw:${commands.map((argv) => argv.map(quoteWord).join(' ')).join(' && ')}`,
      call,
    );
    const channels = new Map<number, Buffer[]>(Object.values(CHANNEL).map((id) => [id, []]));
    for (let at = 0; at + FRAME_HEADER_BYTES <= bytes.length;) {
      const end = at + FRAME_HEADER_BYTES + bytes.readUInt32LE(at + 1);
      channels.get(bytes.readUInt8(at))?.push(bytes.subarray(at + FRAME_HEADER_BYTES, end));
      at = end;
    }
    const output = (id: number) => Buffer.concat(channels.get(id) ?? []);
    const [exitCode] = output(CHANNEL.exit);
    if (exitCode === undefined) throw this.#lost('the command did not finish');
    return { stdout: output(CHANNEL.stdout), stderr: output(CHANNEL.stderr).toString(), exitCode };
  }

  /** The output of commands that must succeed. */
  async text(commands: readonly Argv[], call: Call): Promise<string> {
    const { stdout, stderr, exitCode } = await this.run(commands, call);
    if (exitCode === 0) return stdout.toString();
    throw new ToolError(
      'device_error',
      `${this.serial} refused ${commands[0]?.[0]}: ${(stderr || stdout.toString()).trim()}`,
      { hint: 'Check that the device is unlocked and allows USB debugging, then try again.' },
    );
  }

  /** Everything that a service sends until it closes. */
  async read(service: string, call: Call): Promise<Buffer> {
    call.signal.throwIfAborted();
    let socket: AdbSocket | undefined;
    const collect = async () => {
      socket = await this.open(service);
      const chunks: Uint8Array[] = [];
      for await (const chunk of socket.readable) chunks.push(chunk);
      return Buffer.concat(chunks);
    };
    try {
      return await call.race(collect());
    } catch (error) {
      throw error instanceof ToolError ? error : this.#lost(messageOf(error));
    } finally {
      // Closing fails only when the connection is gone already.
      void Promise.resolve(socket?.close()).catch(() => {});
    }
  }

  #lost(reason: string): ToolError {
    return new ToolError('device_gone', `Lost the connection to ${this.serial}: ${reason}.`, {
      hint: 'Reconnect or restart the device; get_apps shows when it is back.',
    });
  }
}
