import type { AdbSocket } from '@yume-chan/adb';
import type { Call } from '../../base/call.ts';
import { messageOf, ToolError } from '../../base/errors.ts';
import { isConnectionLost } from '../../base/expected-errors.ts';
import { ignoring } from '../../base/faults.ts';
import { refusal } from '../refusal.ts';

/** Opens one adb service on a device, through the adb server or straight to its adbd. */
type OpenService = (service: string) => PromiseLike<AdbSocket> | AdbSocket;

interface ShellResult {
  stdout: Buffer;
  stderr: string;
  exitCode: number;
}

const CHANNEL = { stdout: 1, stderr: 2, exit: 3 };
const FRAME_HEADER_BYTES = 5;

/** The device's shell parses every command, whatever the host did. */
function quoteWord(word: string | number): string {
  const text = String(word);
  // adbd reads a command as a C string, so it would run the part before a NUL.
  if (text.includes('\0'))
    throw new ToolError('bad_arguments', 'Text for a device cannot hold a NUL character.', { hint: 'Remove it.' });
  return /^[\w./:,+-]+$/.test(text) ? text : `'${text.replaceAll("'", String.raw`'\''`)}'`;
}

export type Argv = readonly (string | number)[];

const commandLine = (argv: Argv) => argv.map(quoteWord).join(' ');

async function send(input: AsyncIterable<Uint8Array>, socket: AdbSocket): Promise<void> {
  const writer = socket.writable.getWriter();
  for await (const chunk of input) await writer.write(chunk);
}

export class AndroidShell {
  constructor(
    readonly serial: string,
    private readonly open: OpenService,
  ) {}

  /** Runs commands in one round trip, each only if the one before succeeded. */
  async run(commands: readonly Argv[], call: Call, separator: '&&' | ';' = '&&'): Promise<ShellResult> {
    const bytes = await this.#read(`shell,v2,raw:${commands.map(commandLine).join(` ${separator} `)}`, call);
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
    const said = stderr || stdout.toString();
    throw refusal(
      `${this.serial} refused ${commands[0]?.[0]}`,
      said,
      said.includes('INJECT_EVENTS')
        ? 'Turn on "USB debugging (Security settings)" in the phone\'s developer options.'
        : 'Check that the device is unlocked and allows USB debugging, then try again.',
    );
  }

  /** All that the commands print, errors too. Each runs whatever became of the one before. */
  async output(commands: readonly Argv[], call: Call): Promise<string> {
    const { stdout, stderr } = await this.run(commands, call, ';');
    return `${stdout.toString()}${stderr}`.replaceAll('\r\n', '\n');
  }

  /** One command with binary input and output, and no exit code. */
  exec(argv: Argv, call: Call, input?: AsyncIterable<Uint8Array>): Promise<Buffer> {
    return this.#read(`exec:${commandLine(argv)}`, call, input);
  }

  /** With `keepsOther`, a tunnel that the user made for this port, perhaps to another one, stays. */
  async reverse(port: number, call: Call, keepsOther = false): Promise<void> {
    const service = `reverse:forward:${keepsOther ? 'norebind:' : ''}tcp:${port};tcp:${port}`;
    const answer = (await this.#read(service, call)).toString();
    if (!answer.startsWith('OKAY') && !answer.includes('cannot rebind'))
      throw refusal(
        `${this.serial} did not reverse port ${port}`,
        answer.slice('FAIL0000'.length),
        'Check that nothing on the device listens on that port.',
      );
  }

  /** Everything that a service sends until it closes. */
  async #read(service: string, call: Call, input?: AsyncIterable<Uint8Array>): Promise<Buffer> {
    call.signal.throwIfAborted();
    let socket: AdbSocket | undefined;
    const collect = async () => {
      socket = await this.open(service);
      // A command that refuses its input closes early, and its output says why.
      if (input) void send(input, socket).catch(ignoring(isConnectionLost));
      const chunks: Uint8Array[] = [];
      for await (const chunk of socket.readable) chunks.push(chunk);
      return Buffer.concat(chunks);
    };
    try {
      return await call.race(collect());
    } catch (error) {
      throw error instanceof ToolError ? error : this.#lost(messageOf(error));
    } finally {
      void Promise.resolve(socket?.close()).catch(ignoring(isConnectionLost));
    }
  }

  #lost(reason: string): ToolError {
    return new ToolError('device_gone', `Lost the connection to ${this.serial}: ${reason}.`, {
      hint: 'Reconnect or restart the device; get_apps shows when it is back.',
    });
  }
}
