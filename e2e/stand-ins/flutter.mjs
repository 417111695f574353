// Stands in for `flutter run [--machine] [-d ID] [--name DEVICE]`. The app runs on a real Dart VM, which
// also compiles each reload; the console lines and machine messages follow recorded runs of Flutter.
import { spawn } from 'node:child_process';
import { once } from 'node:events';
import { createInterface } from 'node:readline';
import { parseArgs } from 'node:util';
import WebSocket from 'ws';

const { values } = parseArgs({
  allowPositionals: true,
  options: {
    machine: { type: 'boolean' },
    device: { type: 'string', short: 'd', default: 'linux' },
    name: { type: 'string', default: 'Linux' },
  },
});
const appId = '437bf846-1936-4af3-84a7-f6d8a78e879d';
const message = (content) => console.log(JSON.stringify([content]));
const event = (name, params = {}) => message({ event: name, params: { appId, ...params } });

if (values.machine) event('app.start', { deviceId: values.device, directory: process.cwd(), supportsRestart: true });
console.log(`Launching lib/main.dart on ${values.name} in debug mode...`);
const vm = spawn('dart', [
  '--enable-vm-service=0/127.0.0.1',
  '--no-serve-devtools',
  '--packages=.dart_tool/package_config.json',
  'package:counter/main.dart',
]);
vm.on('exit', () => process.exit());
let httpUrl = '';
const appLines = createInterface(vm.stdout).on('line', (line) => {
  httpUrl ||= /http:\S+/.exec(line)?.[0] ?? '';
  if (!line.includes('http:')) console.log(line.startsWith('E/flutter') ? line : `I/flutter (${vm.pid}): ${line}`);
});
const appStart = () => new Promise((resolve) => appLines.on('line', (line) => line === 'app started' && resolve(line)));
await appStart();

const wsUri = `${httpUrl.replace('http', 'ws')}ws`;
const socket = new WebSocket(wsUri);
await once(socket, 'open');
const waiting = new Map();
const send = (content) => socket.send(JSON.stringify({ jsonrpc: '2.0', ...content }));
function ask(method, params = {}) {
  const id = `s${waiting.size}`;
  send({ id, method, params });
  return new Promise((resolve) => waiting.set(id, resolve));
}
socket.on('message', async (data) => {
  const { id, method, result } = JSON.parse(Buffer.concat([data].flat()).toString());
  if (!method) waiting.get(id)?.(result);
  else if ((await reload(method === 'hotRestart')).code)
    send({ id, error: { code: -32_000, message: 'Unable to reload sources' } });
  else send({ id, result: { type: 'Success' } });
});
const isolates = async () => (await ask('getVM')).isolates;
for (const { id } of await isolates())
  if (!(await ask('getIsolate', { isolateId: id })).extensionRPCs.includes('ext.flutter.exit'))
    await ask('setName', { isolateId: id, name: 'engine' });

async function reload(restart) {
  if (!values.machine) process.stdout.write(`\nPerforming hot ${restart ? 'restart' : 'reload'}...      ⣽\b⣻\b \b\n`);
  const isolateId = (await isolates()).find(({ name }) => name === 'main').id;
  if (restart) {
    await Promise.all([appStart(), ask('ext.flutter.exit', { isolateId })]);
    return { code: 0, message: '', console: 'Restarted application in 1,204ms.' };
  }
  const { success, notices } = await ask('reloadSources', { isolateId });
  if (success)
    return {
      code: 0,
      message: 'Reloaded 1 of 599 libraries',
      console: 'Reloaded 1 of 599 libraries in 1,033ms (compile: 22 ms, reload: 514 ms, reassemble: 434 ms).',
    };
  const reason = notices[0].message.trim().replace(/\S*lib\/main.dart/, 'lib/main.dart');
  if (!reason.includes('Error:'))
    return { code: 1, message: `Hot reload was rejected:\n${reason}\nTry performing a hot restart instead.` };
  console.log(reason);
  return { code: 1, message: '', console: 'Try again after fixing the above error(s).' };
}

for (const service of ['reloadSources', 'hotRestart'])
  await ask('registerService', { service, alias: 'Flutter Tools' });
if (values.machine) {
  event('app.debugPort', { port: Number(new URL(wsUri).port), wsUri });
  event('app.started');
  createInterface(process.stdin).on('line', async (line) => {
    const [{ id, params }] = JSON.parse(line);
    event('app.progress', { id: '4', progressId: 'hot.reload', message: 'Performing hot reload...', finished: false });
    const { code, message: text } = await reload(params.fullRestart);
    message(
      params.appId === appId
        ? { id, result: { code, message: text } }
        : { id, error: `app '${params.appId}' not found` },
    );
  });
} else {
  console.log(`\nFlutter run key commands.\nr Hot reload. 🔥🔥🔥\nR Hot restart.\nq Quit (terminate the application on the device).\n
A Dart VM Service on ${values.name} is available at: ${httpUrl}
The Flutter DevTools debugger and profiler on ${values.name} is available at: ${httpUrl}devtools/?uri=${wsUri}`);
  if (process.stdin.isTTY) process.stdin.setRawMode(true);
  let isBusy = false;
  process.stdin.setEncoding('utf8').on('data', async (key) => {
    if (key === 'q') vm.kill();
    if (isBusy || (key !== 'r' && key !== 'R')) return;
    isBusy = true;
    const outcome = await reload(key === 'R');
    isBusy = false;
    console.log(outcome.console ?? outcome.message);
  });
}
