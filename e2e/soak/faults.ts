import { setTimeout as pause } from 'node:timers/promises';
import { connectMcp } from '../support/mcp.ts';
import { descendantsOf } from '../support/processes.ts';

/** Long enough to pass the engine's shortest deadlines. */
const FREEZE_MS = 4500;

async function freeze(pid) {
  process.kill(pid, 'SIGSTOP');
  await pause(FREEZE_MS);
  process.kill(pid, 'SIGCONT');
}

/** The browser is our engine's own child. */
const browserOf = ({ engine }) =>
  descendantsOf(engine.process.pid).find(({ command }) => /chrom/.test(command) && !/--type=|crashpad/.test(command))
    .pid;
const dartOf = ({ dart }) => descendantsOf(dart.pid).at(-1)?.pid ?? dart.pid;

/** Each breaks one part, and returns when the world works again. */
export const FAULTS = {
  async 'kill Metro'(world) {
    await world.project.restartMetro();
    await world.phoneIsBack();
  },
  async 'kill the phone'(world) {
    await world.phone[Symbol.asyncDispose]();
    await world.startPhone();
    await world.adb.run('disconnect');
    await world.adb.run('connect', world.phone.address);
    await world.phoneIsBack();
  },
  async 'kill adb'(world) {
    await world.adb[Symbol.asyncDispose]();
    await world.startAdb();
    await world.phoneIsBack();
  },
  async 'kill Chromium'(world) {
    process.kill(browserOf(world), 'SIGKILL');
    await world.openPage();
  },
  async 'kill the Dart VM'(world) {
    process.kill(dartOf(world), 'SIGKILL');
    await world.startDart();
  },
  'freeze Metro': (world) => freeze(world.project.metro.process.pid),
  'freeze the phone': (world) => freeze(world.phone.process.pid),
  'freeze adb': (world) => freeze(world.adb.pid),
  'freeze Chromium': (world) => freeze(browserOf(world)),
  'freeze the Dart VM': (world) => freeze(dartOf(world)),
  async 'stall and drop a dashboard'(world) {
    const socket = await world.openDashboard();
    socket.send(JSON.stringify({ id: 1, method: 'frames.watch', params: { app: 'a1' } }));
    socket.pause();
    await pause(FREEZE_MS / 2);
    socket.terminate();
  },
  async 'drop a client mid-call'(world) {
    const client = await connectMcp(world.info, 'impatient agent');
    const calls = [
      client.raw('wait_for', { text: 'never shown', device: 'a1' }),
      client.raw('tap', { text: 'never shown', device: 'a1' }),
      client.raw('rc_wait_for', { session_id: world.dart.session_id, pattern: 'never printed' }),
    ];
    await client.raw('get_apps');
    await client[Symbol.asyncDispose]();
    await Promise.allSettled(calls);
  },
  'reload the app': (world) => world.mcp.raw('reload_app', { device: 'a1' }),
};
