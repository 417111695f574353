import type { System } from '../system/system.ts';
import { u32, type AdbStream, type ServiceLookup } from './adbd.ts';
import { appCommands } from './commands/apps.ts';
import { dumpsys } from './commands/dumpsys.ts';
import { fileCommands } from './commands/files.ts';
import { screenCommands } from './commands/screen.ts';
import { settingsCommands } from './commands/settings.ts';
import { runLine, type Command, type Output } from './shell.ts';
import { serveSync } from './sync.ts';

const CHANNEL = { stdout: 1, stderr: 2, exit: 3 };

/** The shell, exec, sync and reverse services. */
export function createServices(system: System): ServiceLookup {
  const { logcat, storage } = system;
  const apps = appCommands(system);
  const commands = {
    ...fileCommands(storage),
    ...screenCommands(system),
    ...apps,
    ...settingsCommands(system, apps.pm),
    dumpsys: dumpsys(system),
    logcat: logcat.command,
  };
  return (request) => {
    const [, service, flags = '', line = ''] = /^(shell|exec|sync|reverse)([^:]*):(.*)$/s.exec(request) ?? [];
    if (!service) return undefined;
    if (service === 'sync') return (stream) => serveSync(stream, storage);
    logcat.write('V', 'adbd', line, 1);
    if (service !== 'reverse') return (stream) => void serveShell(stream, commands, line, flags.includes('v2'));
    return (stream) => {
      stream.write(Buffer.from(reverse(system, line)));
      stream.end();
    };
  };
}

/** The phone shares the host's loopback, so reversing a port only renames it. */
function reverse(system: System, request: string): string {
  const sized = (text: string) => text.length.toString(16).padStart(4, '0') + text;
  const ports = system.handset.config.reversedPorts;
  if (request === 'list-forward')
    return sized(
      Object.entries(ports)
        .map(([from, to]) => `host tcp:${from} tcp:${to}\n`)
        .join(''),
    );
  const [, from, to] = /^forward:(?:norebind:)?tcp:([1-9]\d*);tcp:(\d+)$/.exec(request) ?? [];
  const [, removed] = /^killforward:tcp:(\d+)$/.exec(request) ?? [];
  if (!from && !removed && request !== 'killforward-all')
    return `FAIL${sized('bad forward: only fixed tcp ports can be reversed')}`;
  const kept = Object.entries(ports).filter(([port]) => (from ?? removed) && port !== removed);
  system.configure({ reversedPorts: { ...Object.fromEntries(kept), ...(from && { [from]: Number(to) }) } });
  return 'OKAY';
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
