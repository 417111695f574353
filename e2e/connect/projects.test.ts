// Several projects on one engine: side by side, and one after the other on the same port.
import { mkdirSync, writeFileSync } from 'node:fs';
import path from 'node:path';
import { expect } from 'vitest';
import { startFakeMetro } from '../support/fake-metro.ts';
import { connectMcp } from '../support/mcp.ts';
import { scratchFolder } from '../support/scratch.ts';
import { test } from '../support/test.ts';

function projectsIn({ path: folder }, ...names) {
  return names.map((name) => {
    mkdirSync(path.join(folder, name, 'src'), { recursive: true });
    writeFileSync(path.join(folder, name, 'package.json'), '{"dependencies": {"react-native": "*"}}');
    return path.join(folder, name);
  });
}

test("a call with no device reaches the app of the caller's folder, and never another's", async ({ engine, mcp }) => {
  using folder = scratchFolder();
  const [red, blue, idle] = projectsIn(folder, 'red', 'blue', 'idle');
  await using redMetro = await startFakeMetro({ root: red });
  await using blueMetro = await startFakeMetro({ root: blue });
  for (const [name, metro] of Object.entries({ red: redMetro, blue: blueMetro })) {
    const app = metro.add(`${name}-pixel`);
    app.context.colour = name;
    app.log(`${name} has started`);
    await mcp.call('connect_app', { port: metro.port });
  }
  await using inRed = await connectMcp(engine.info, 'red', red);
  await using inBlue = await connectMcp(engine.info, 'blue', path.join(blue, 'src'));
  await using inIdle = await connectMcp(engine.info, 'idle', idle);
  const colour = (client, device?) => client.json('execute_in_app', { expression: 'colour', device });

  expect([await colour(inRed), await colour(inBlue), await colour(inBlue, 'pixel')]).toEqual(['red', 'blue', 'blue']);
  expect(await colour(inBlue, 'a1')).toBe('red');
  await expect(colour(inIdle)).rejects.toMatchObject({ code: 'no_app', text: expect.stringContaining(red) });
  await expect(colour(mcp)).rejects.toMatchObject({ code: 'ambiguous_device', text: expect.stringContaining(blue) });
  expect(await inBlue.call('get_apps')).toContain(`from ${red}, which is not your project`);
  expect(await inBlue.call('get_logs')).toMatch(/^[^\n]*blue has started$/);
  expect(await inBlue.call('get_bundle_status')).not.toMatch(new RegExp(`a1|:${redMetro.port}`));

  expect(await inBlue.call('disconnect_metro')).toMatch(/^Released a2 [^,]*$/);
  await expect(colour(inBlue)).rejects.toMatchObject({ code: 'app_gone' });
  await inRed.call('ensure_connection');
  expect(await mcp.call('get_apps')).toMatch(/^a1 .* connected[^]*^a2 .* released/m);
});

test("a Metro in a container names a folder that is nobody's", async ({ engine }) => {
  using folder = scratchFolder();
  const [mine] = projectsIn(folder, 'mine');
  await using metro = await startFakeMetro({ root: path.join(folder.path, 'not on this machine') });
  metro.add('pixel');
  await using mcp = await connectMcp(engine.info, 'mine', mine);
  await mcp.call('connect_app', { port: metro.port });
  expect(await mcp.call('execute_in_app', { expression: '1 + 1' })).toBe('2');
});

test('another project on the same port is another app, with a history of its own', async ({ engine, mcp }) => {
  using folder = scratchFolder();
  const [first, second] = projectsIn(folder, 'first', 'second');
  await using metro = await startFakeMetro({ root: first });
  const old = metro.add('pixel');
  old.log('from the first');
  await mcp.call('connect_app', { port: metro.port });
  expect(await mcp.call('get_logs')).toContain('from the first');

  // The port is never seen to be free.
  metro.remove(old);
  metro.root = second;
  metro.add('pixel').log('from the second');
  await expect.poll(() => mcp.call('get_apps')).toMatch(/^a1 .* disconnected[^]*^a2 .* connected {2}epoch 1/m);
  expect(engine.services.apps.pick({ device: 'a2' }).projectRoot).toBe(second);
  expect(await mcp.call('get_logs')).toMatch(/^note Left out, for having stopped earlier: a1\b.*\n.*from the second$/);
  expect(await mcp.call('get_logs', { device: 'a1' })).toContain('from the first');
});
