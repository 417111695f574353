import type { App } from '../app.ts';
import { u32, type AdbStream, type ServiceLookup } from './adbd.ts';
import { createCommands } from './commands.ts';
import { runLine, type Command, type Output } from './shell.ts';

const CHANNEL = { stdout: 1, stderr: 2, exit: 3 };
const SYNC_CHUNK = 64 * 1024;
const REGULAR_FILE = 0o100660;

/** The shell, exec and sync (pull) services. */
export function createServices(app: App): ServiceLookup {
  const files = new Map<string, Buffer>();
  const commands = createCommands(app, files);
  return (request) => {
    const [, service, flags = '', line = ''] = /^(shell|exec|sync)([^:]*):(.*)$/s.exec(request) ?? [];
    if (service === 'sync') return (stream) => serveSync(stream, files);
    if (!service) return undefined;
    app.logcat.write('V', 'adbd', line, 1);
    return (stream) => void serveShell(stream, commands, line, flags.includes('v2'));
  };
}

async function serveShell(
  stream: AdbStream,
  commands: Record<string, Command>,
  line: string,
  framed: boolean,
): Promise<void> {
  const channel = (id: number) => (output: Output) => {
    const data = typeof output === 'string' ? Buffer.from(output) : output;
    stream.write(framed ? Buffer.concat([Buffer.of(id), u32(data.length), data]) : data);
  };
  const status = await runLine(commands, line, {
    print: channel(CHANNEL.stdout),
    printError: channel(CHANNEL.stderr),
    signal: stream.signal,
  });
  if (framed) channel(CHANNEL.exit)(Buffer.of(status));
  stream.end();
}

function serveSync(stream: AdbStream, files: Map<string, Buffer>): void {
  const reply = (id: string, ...parts: Buffer[]) => stream.write(Buffer.concat([Buffer.from(id), ...parts]));
  const sized = (id: string, data: Buffer) => reply(id, u32(data.length), data);
  let pending = Buffer.alloc(0);
  stream.onData = (data) => {
    pending = Buffer.concat([pending, data]);
    while (pending.length >= 8 && pending.length >= 8 + pending.readUInt32LE(4)) {
      const end = 8 + pending.readUInt32LE(4);
      const request = pending.toString('latin1', 0, 4);
      const file = files.get(pending.toString('utf8', 8, end));
      pending = pending.subarray(end);
      if (request === 'STAT') {
        reply('STAT', file ? u32(REGULAR_FILE, file.length, Date.now() / 1000) : u32(0, 0, 0));
      } else if (request === 'RECV' && file) {
        for (let at = 0; at < file.length; at += SYNC_CHUNK) sized('DATA', file.subarray(at, at + SYNC_CHUNK));
        reply('DONE', u32(0));
      } else {
        if (request !== 'QUIT') sized('FAIL', Buffer.from('unsupported'));
        return stream.end();
      }
    }
  };
}
