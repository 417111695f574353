// Appglass, the bare device operation and the peer, on one phone and one app, through one adb server.
import { setTimeout as pause } from 'node:timers/promises';
import { countTokens } from 'gpt-tokenizer/encoding/o200k_base';
import { expect, test } from 'vitest';
import { Call } from '../../main/base/call.ts';
import { readEngineFile } from '../../main/base/home.ts';
import { isListening } from '../../main/base/ports.ts';
import { startPhone } from '../../main/cli/demo/sample.ts';
import { startAdb } from '../support/adb.ts';
import { connected, startProject } from '../support/app.ts';
import { CLI, serve } from '../support/cli.ts';
import { isolatedEnv, startEngine } from '../support/engine.ts';
import { connectMcp } from '../support/mcp.ts';
import { cpuMsOf, residentMb } from '../support/processes.ts';
import { scratchFolder } from '../support/scratch.ts';
import { median, middleOf, record } from './measure.ts';
import { PEER, startPeer, startStdioServer } from './peer.ts';

const RUNS = 9;
const PROMISE = 'Promise.resolve(42)';
const SIGN_IN = [
  ['input_text', { testID: 'email', text: 'shopper@example.com' }],
  ['input_text', { testID: 'password', text: 'open-sesame-42' }],
  ['tap', { testID: 'sign-in' }],
];
const SHOP = ['product-1', 'add-to-cart', 'view-cart', 'check-out', 'place-order'].map((testID) => ['tap', { testID }]);
const FLOW = `
- tapOn: { id: email }
- inputText: shopper@example.com
- tapOn: { id: password }
- inputText: open-sesame-42
${['sign-in', 'product-1', 'add-to-cart', 'view-cart', 'check-out', 'place-order'].map((id) => `- tapOn: { id: ${id} }`).join('\n')}
- assertVisible: Order \\d+ placed
`;
const READ = ['get_screen_state', {}];

/** Times the same calls on either server. `restart` leaves the app on its first screen, and `verify` reads the app through Appglass. */
async function measure(call, { restart, verify, journey }) {
  const rows = {};
  const time = async (name, tool, args, prepare = undefined) => {
    let result;
    rows[name] = { ms: await median(RUNS, async () => (result = await call(tool, args)), prepare), result };
  };
  await restart();
  await time('type text', 'input_text', { testID: 'email', text: 'shopper@example.com', replace: true });
  await verify(/shopper@example\.com"/);
  await restart();
  for (const [tool, args] of SIGN_IN) await call(tool, args);
  await verify(/Amber Tumbler/);
  await time('read a screen', ...READ);
  await time('screenshot', 'android_screenshot', {});
  await time('evaluate a promise', 'execute_in_app', { expression: PROMISE });
  await call(...SHOP[0]);
  await time('tap and verify', 'tap', { testID: 'add-to-cart' });
  await verify(new RegExp(`Cart \\(${RUNS + 1}\\)`));
  await time('reload until usable', 'reload_app', {});
  for (const [name, calls] of Object.entries(journey)) {
    let results;
    const play = async () => {
      results = [];
      for (const [tool, args] of calls) results.push(await call(tool, args));
    };
    rows[name] = { ms: await median(3, play, restart), result: results.join('\n'), calls: calls.length };
    await verify(/Order \d+ placed/);
  }
  return rows;
}

function compare(work, ours, peer, times, floor = undefined) {
  record({
    work,
    ours: ours.ms,
    floor,
    peer: peer?.ms,
    result: ours.result,
    peerResult: peer?.result,
    target: `${times}x the peer`,
    met: peer && peer.ms / ours.ms >= times,
  });
}

test('the main jobs', { timeout: 1_200_000 }, async () => {
  await using project = await startProject();
  await using phone = await startPhone(project.port, ['--no-edge-to-edge']);
  await using adb = await startAdb();
  await adb.run('connect', phone.address);
  const settings = {
    APPGLASS_METRO_PORTS: String(project.port),
    APPGLASS_DEVICES: 'android',
    ANDROID_ADB_SERVER_PORT: String(adb.port),
  };
  // A process of its own, as the peer has.
  using home = scratchFolder();
  await using served = await serve(isolatedEnv(home.path, settings));
  await using mcp = await connectMcp(readEngineFile(home.path));
  await expect.poll(() => mcp.call('get_apps')).toMatch(new RegExp(`\\(${phone.address}\\).* connected`));
  const restart = () => mcp.call('reload_app');
  const verify = (pattern) => expect.poll(() => mcp.call('get_screen_state')).toMatch(pattern);

  // A receipt shows the next screen, so Appglass needs one read; the peer needs one after each change of screen.
  const ours = await measure(mcp.call, {
    restart,
    verify,
    journey: { steps: [READ, ...SIGN_IN, ...SHOP], flow: [['run_flow', { yaml: FLOW }]] },
  });
  let peer = {};
  if (PEER) {
    await using rival = await startPeer(adb.port);
    await rival.call('connect_metro', { port: project.port });
    // Its first call opens a greeting over the app, which a reload removes.
    await rival.call('get_screen_state');
    const reattach = async () => {
      await restart();
      await expect.poll(() => rival.call('execute_in_app', { expression: '6 * 7' })).toContain('42');
    };
    const [product, add, cart, checkOut, place] = SHOP;
    peer = await measure(rival.call, {
      restart: reattach,
      verify,
      journey: { steps: [READ, ...SIGN_IN, READ, product, READ, add, cart, READ, checkOut, READ, place, READ] },
    });
  }

  await restart();
  await served[Symbol.asyncDispose]();
  await using engine = await startEngine(settings);
  await connected(engine);
  using call = new Call(120_000);
  const { device, runtime } = engine.services.apps.pick();
  const floors = {
    'tap and verify': await median(RUNS, () => device.touch.tap({ x: 200, y: 60 }, call)),
    screenshot: await median(RUNS, () => device.screenshot(call)),
    'evaluate a promise': await median(RUNS, () => runtime.cdp.send('Runtime.evaluate', { expression: PROMISE })),
  };
  const targets = {
    'read a screen': 25,
    'tap and verify': 8,
    'type text': 3,
    screenshot: 6,
    'evaluate a promise': 8,
    'reload until usable': 3,
  };
  for (const [work, times] of Object.entries(targets)) compare(work, ours[work], peer[work], times, floors[work]);
  const size = (row) => row?.result.length;
  const [own, theirs] = [size(ours['read a screen']), size(peer['read a screen'])];
  record({
    work: 'read a screen: size',
    unit: 'chars',
    ours: own,
    peer: theirs,
    target: 'half the peer',
    met: theirs && own <= theirs / 2,
  });
  compare('sign in, fill a cart, check out', ours.steps, peer.steps, 8);
  compare('the same as one run_flow call', ours.flow, peer.steps, 8);
  const tokensOf = (row) => row && countTokens(row.result);
  for (const [way, row] of Object.entries({ 'step by step': ours.steps, 'as a flow': ours.flow })) {
    record({
      work: `that journey ${way}`,
      unit: 'calls',
      ours: row.calls,
      peer: peer.steps?.calls,
      target: 'a third of the peer',
      met: peer.steps && row.calls <= peer.steps.calls / 3,
    });
    record({
      work: `that journey ${way}`,
      unit: 'tokens',
      ours: tokensOf(row),
      peer: tokensOf(peer.steps),
      target: 'a fifth of the peer',
      met: peer.steps && tokensOf(row) <= tokensOf(peer.steps) / 5,
    });
  }
});

test('starting and idling', { timeout: 600_000 }, async () => {
  const IDLE_MS = 20_000;
  using home = scratchFolder();
  await using project = await startProject();
  await using phone = await startPhone(project.port, ['--no-edge-to-edge']);
  await using adb = await startAdb();
  await adb.run('connect', phone.address);
  const env = isolatedEnv(home.path, {
    APPGLASS_METRO_PORTS: String(project.port),
    APPGLASS_DEVICES: 'android',
    ANDROID_ADB_SERVER_PORT: String(adb.port),
  });
  const bridge = () => startStdioServer(process.execPath, [CLI, 'mcp'], env);
  async function stopEngine() {
    const engine = readEngineFile(home.path);
    if (!engine) return;
    process.kill(engine.pid);
    await expect.poll(() => isListening(Number(new URL(engine.url).port))).toBe(false);
  }
  async function timeStart(start, prepare = async () => {}) {
    const times = [];
    for (let run = 0; run < 5; run++) {
      await prepare();
      const began = performance.now();
      await using server = await start();
      times.push(performance.now() - began);
      await server.call('get_apps');
    }
    return { ms: middleOf(times) };
  }

  try {
    const peerStart = PEER ? await timeStart(() => startPeer(adb.port)) : undefined;
    compare('start to first tool list, no engine running', await timeStart(bridge, stopEngine), peerStart, 2);
    const { ms } = await timeStart(bridge);
    record({ work: 'start to first tool list, engine running', ours: ms, target: 'under 200 ms', met: ms < 200 });

    await using own = await bridge();
    await using rival = PEER ? await startPeer(adb.port) : undefined;
    await rival?.call('connect_metro', { port: project.port });
    await expect.poll(() => own.call('get_apps')).toContain('connected');
    const listTokens = (server) => server && countTokens(JSON.stringify(server.tools));
    record({
      work: `default tool list: ${own.tools.length} tools`,
      unit: 'tokens',
      ours: listTokens(own),
      peer: listTokens(rival),
      target: 'at most 8,000',
      met: listTokens(own) <= 8000,
    });
    if (process.platform !== 'linux') return;
    const { pid } = readEngineFile(home.path);
    await pause(IDLE_MS);
    const before = cpuMsOf(pid);
    await pause(IDLE_MS);
    const share = (100 * (cpuMsOf(pid) - before)) / IDLE_MS;
    const [memory, peerMemory] = [pid, rival?.pid].map((id) => id && residentMb(id));
    record({
      work: 'idle memory, one app attached',
      unit: 'MB',
      ours: memory,
      peer: peerMemory,
      target: 'less than the peer',
      met: peerMemory && memory < peerMemory,
    });
    record({
      work: 'idle CPU, one app attached',
      unit: '% of a core',
      ours: share,
      target: 'under 1%',
      met: share < 1,
    });
  } finally {
    await stopEngine();
  }
});
