import { once } from 'node:events';
import { createServer } from 'node:http';
import { describe, expect } from 'vitest';
import { freePort } from '../../main/base/ports.ts';
import { test } from './support.ts';

/** Prints a text a few characters at a time, as a slow pipe would deliver it. */
const trickle = (text) =>
  `(async () => { for (const piece of ${JSON.stringify(`${text}\n`)}.match(/[^]{1,17}/g)) { process.stdout.write(piece); await require('node:timers/promises').setTimeout(2); } })()`;

describe('a VM service address', () => {
  test.for([
    'A Dart VM Service on sdk gphone64 arm64 is available at: http://HOST/Dva-kF_oMoc=/',
    'An Observatory debugger and profiler on iPhone 8 is available at:\nhttp://HOST/Dva-kF_oMoc=/',
    'A Dart VM Service on iPad Pro (12.9-inch) is\navailable at: http://HOST/Dva-k\nF_oMoc=/',
    '\x1b[1mDebug service listening on ws://HOST/Dva-kF_oMoc=/ws\x1b[22m',
    'A Dart VM Service on Chrome is available at: http://HOST/Dva-kF_oMoc=',
    'The Dart VM service is listening on http://HOST/Dva-kF_oMoc=/',
    'The Flutter DevTools debugger and profiler on I2220 is available at: http://HOST?uri=http://HOST/Dva-kF_oMoc=/',
    '[{"event":"app.debugPort","params":{"appId":"1","port":1,"wsUri":"ws://HOST/Dva-kF_oMoc=/ws"}}]',
  ])('is read from %j', async (line, { node }) => {
    const host = `127.0.0.1:${await freePort()}`;
    const program = await node(trickle(line.replaceAll('HOST', host)), { cols: 40 });
    await program.exited();
    expect(await program.call('rc_flutter_endpoints')).toMatchObject({
      found: true,
      ws_url: `ws://${host}/Dva-kF_oMoc=/ws`,
      http_url: `http://${host}/Dva-kF_oMoc=/`,
    });
    await expect(program.call('rc_flutter_connect')).rejects.toThrow(`No Dart VM service answers at ${host}`);
  });

  test("in a device's log it names a port of the device, and is left alone", async ({ node }) => {
    const program = await node(
      trickle(
        `I/flutter (981): The Dart VM service is listening on http://127.0.0.1:${await freePort()}/abc=/\nGradle failed`,
      ),
    );
    await expect(program.call('rc_flutter_connect')).rejects.toMatchObject({
      code: 'no_vm',
      text: expect.stringMatching(/exited with code 0[^]*Gradle failed/),
    });
    expect((await program.call('rc_flutter_endpoints')).found).toBe(false);
  });

  test('is waited for, and flutter reloads even when its VM is out of reach', async ({ sh }) => {
    const line = `A Dart VM Service on macOS is available at: http://127.0.0.1:${await freePort()}/abc=/`;
    const program = await sh(
      `stty -icanon -echo; sleep 0.3; echo "${line}"; head -c 1 >/dev/null; echo "Reloaded 0 libraries in 87ms."; cat`,
    );
    expect((await program.call('rc_flutter_endpoints', { wait_ms: 60_000 })).found).toBe(true);
    expect(await program.call('rc_flutter_hot_reload')).toEqual({
      success: true,
      libraries_reloaded: 0,
      duration_ms: 87,
    });
    await expect(program.call('rc_flutter_hot_reload', { timeout_ms: 100 })).rejects.toThrow('no verdict in 100 ms');
  });

  test('no reload key is typed into another program', async ({ sh }) => {
    const program = await sh('cat');
    await expect(program.call('rc_flutter_connect', { wait_ms: 50 })).rejects.toMatchObject({ code: 'no_vm' });
    await expect(program.call('rc_flutter_hot_reload')).rejects.toMatchObject({ code: 'no_vm' });
    expect((await program.call('rc_status')).bytes_written).toBe(0);
  });
});

test.for([
  '› Metro waiting on exp://localhost:PORT',
  'Waiting on \x1b[4mhttp://localhost:PORT\x1b[24m',
  '› Metro waiting on shop://expo-development-client/?url=http%3A%2F%2F127.0.0.1%3APORT',
  'info Starting dev server on port PORT...',
  'Starting dev server on http://localhost:PORT',
])('a Metro is attached from %j, even if it listens later', async (line, { node, engine, onTestFinished }) => {
  const port = await freePort();
  await node(`${trickle(`${line.replace('PORT', port)}\nsaid`)}; process.stdin.resume()`, { wait_for: 'said' });
  const metro = createServer(({ url }, response) =>
    response.end(url === '/status' ? 'packager-status:running' : '[]'),
  ).listen(port, '127.0.0.1');
  onTestFinished(() => void metro.close().closeAllConnections());
  await once(metro, 'listening');
  await expect.poll(() => engine.services.metros.watchedPorts).toContain(port);
});
