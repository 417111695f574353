// Several projects on one engine: side by side, and one after the other on the same port.
import { mkdirSync, writeFileSync } from 'node:fs';
import path from 'node:path';
import { expect } from 'vitest';
import { startFakeMetro } from '../support/fake-metro.ts';
import { scratchFolder } from '../support/scratch.ts';
import { test } from '../support/test.ts';

function projectsIn({ path: folder }, ...names) {
  return names.map((name) => {
    mkdirSync(path.join(folder, name, 'src'), { recursive: true });
    writeFileSync(path.join(folder, name, 'package.json'), '{"dependencies": {"react-native": "*"}}');
    return path.join(folder, name);
  });
}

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
