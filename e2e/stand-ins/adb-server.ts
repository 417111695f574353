import { execFile } from 'node:child_process';
import { once } from 'node:events';
import net from 'node:net';
import { promisify } from 'node:util';
import { packagePath } from '../../main/base/package.ts';

const sized = (text) => `${Buffer.byteLength(text).toString(16).padStart(4, '0')}${text}`;

function frame(channel, content) {
  const data = Buffer.from(content);
  const header = Buffer.alloc(5, channel);
  header.writeUInt32LE(data.length, 1);
  return Buffer.concat([header, data]);
}

async function wordsOf(line) {
  const { stdout } = await promisify(execFile)('/bin/sh', [packagePath('e2e/stand-ins/device-shell.sh'), line]);
  return stdout
    .split('\x01')
    .slice(0, -1)
    .map((command) => command.split('\0').slice(0, -1));
}

/**
 * A device of the stand-in server. `answers` maps the start of a command to its output, to {stdout, stderr, code},
 * or to a function of its words that gives either. `ran` holds each command's words as a real shell parsed them.
 */
export function stubDevice({ size = '1200x3000', density = 480, state = 'device', user = 0, answers = {} } = {}) {
  // Like a phone with a Secure Folder, it has a second user whom the shell may not ask about.
  const listPackages = (words) =>
    words.join(' ').includes(`--user ${user}`)
      ? `${words.includes('-3') ? '' : 'package:com.android.settings\n'}package:com.example.shop\n`
      : { code: 255, stderr: 'java.lang.SecurityException: Shell does not have permission to access user 150' };
  return {
    state,
    ran: [],
    services: [],
    answers: {
      'getprop ro.product.model': 'Stub Phone\n',
      'getprop ro.build.version.release': '15\n',
      'getprop ro.build.version.sdk': '35\n',
      'getprop sys.boot_completed': '1\n',
      getprop: '\n',
      'wm size': `Physical size: ${size}\n`,
      'wm density': `Physical density: ${density}\n`,
      'am get-current-user': `${user}\n`,
      'pm list packages': listPackages,
      monkey: { code: 251, stderr: '** SYS_KEYS has no physical keys but with factor 2.0%.\n' },
      'am start': 'Starting: Intent { }\nStatus: ok\nActivity: com.example.shop/.MainActivity\nComplete\n',
      ...answers,
    },
    /** The commands of one program, without its name. Asking for the user does not count. */
    calls(program) {
      return this.ran
        .filter(([name, verb]) => name === program && verb !== 'get-current-user')
        .map((words) => words.slice(1));
    },
  };
}

async function runLine(device, line, socket) {
  const results = [];
  for (const words of await wordsOf(line)) {
    device.ran.push(words);
    const [key] = Object.keys(device.answers)
      .filter((start) => `${words.join(' ')} `.startsWith(`${start} `))
      .sort((a, b) => b.length - a.length);
    const entry = device.answers[key] ?? '';
    const answer = (typeof entry === 'function' ? await entry(words, socket) : entry) ?? '';
    results.push({
      stdout: '',
      stderr: '',
      code: 0,
      ...(typeof answer === 'string' || Buffer.isBuffer(answer) ? { stdout: answer } : answer),
    });
    if (results.at(-1).code && line.includes(' && ')) break;
  }
  return results;
}

async function serveDevice(device, service, socket) {
  device.services.push(service);
  socket.write('OKAY');
  const [, kind, line] = /^(\w+)[^:]*:(.*)$/s.exec(service);
  if (kind === 'reverse') return socket.end('OKAY');
  const results = await runLine(device, line, socket);
  for (const { stdout, stderr } of results)
    socket.write(
      kind === 'exec'
        ? Buffer.concat([Buffer.from(stderr), Buffer.from(stdout)])
        : Buffer.concat([frame(1, stdout), frame(2, stderr)]),
    );
  return socket.end(kind === 'exec' ? '' : frame(3, [results.at(-1).code]));
}

/** Speaks the adb server's protocol for devices that a test describes. */
export async function startAdbServer(devices = {}, port = 0) {
  const sockets = new Set<net.Socket>();
  const trackers = new Set<net.Socket>();
  const list = () =>
    sized(
      Object.entries<any>(devices)
        .map(([serial, { state }]) => `${serial}\t${state}\n`)
        .join(''),
    );
  const server = net.createServer((socket) => {
    let device;
    sockets.add(socket.on('error', () => {}));
    socket.on('data', function onRequest(data) {
      const request = data.toString().slice(4);
      const [, tport, serial] = /^host:(?:(tport):serial|transport):(.*)/.exec(request) ?? [];
      if (device)
        void serveDevice(device, request, socket.off('data', onRequest).pause()).finally(() => socket.resume());
      else if (request === 'host:version') socket.end(`OKAY${sized('0029')}`);
      else if (request === 'host:devices') socket.end(`OKAY${list()}`);
      else if (request === 'host:track-devices') {
        trackers.add(socket);
        socket.write(`OKAY${list()}`);
      } else if (devices[serial]?.state !== 'device') socket.end(`FAIL${sized(`device '${serial}' not found`)}`);
      else {
        device = devices[serial];
        socket.write(Buffer.concat([Buffer.from('OKAY'), Buffer.alloc(tport ? 8 : 0, 1)]));
      }
    });
  });
  await once(server.listen(port, '127.0.0.1'), 'listening');
  return {
    port: (server.address() as net.AddressInfo).port,
    /** Plugs a device in, replaces it, or with none, unplugs it. */
    set(serial, device?) {
      if (device) devices[serial] = device;
      else delete devices[serial];
      for (const tracker of trackers) tracker.write(list());
    },
    async [Symbol.asyncDispose]() {
      for (const socket of sockets) socket.destroy();
      await once(server.close(), 'close');
    },
  };
}
