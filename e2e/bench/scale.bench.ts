// Each job at its usual size and at many times that. Time may grow with the input, and no faster.
import { expect, test } from 'vitest';
import { readEngineFile } from '../../main/base/home.ts';
import { startPhone } from '../../main/cli/demo/sample.ts';
import { startProject } from '../support/app.ts';
import { serve } from '../support/cli.ts';
import { isolatedEnv } from '../support/engine.ts';
import { connectMcp } from '../support/mcp.ts';
import { residentMb } from '../support/processes.ts';
import { scratchFolder } from '../support/scratch.ts';
import { median, record } from './measure.ts';

const FIBERS_PER_ROW = 7;
const MEMORY_CAP_MB = 500;

async function scales(work, usual, large, timeAt) {
  const floor = await timeAt(usual);
  const ours = await timeAt(large);
  const times = large / usual;
  record({
    work: `${work}: ${large.toLocaleString('en-US')} (floor: ${usual.toLocaleString('en-US')})`,
    ours,
    floor,
    target: `within ${times}x`,
    met: ours <= floor * times,
  });
}

const range = (count) => Array.from({ length: count }, (_, index) => index);

test('ten times the usual size', { timeout: 1_200_000 }, async () => {
  using home = scratchFolder();
  await using project = await startProject('ledger');
  await using engine = await serve(
    isolatedEnv(home.path, {
      APPGLASS_METRO_PORTS: String(project.port),
      APPGLASS_LOG_BUFFER: '20000',
      APPGLASS_NET_BUFFER: '10000',
    }),
  );
  const info = readEngineFile(home.path);
  await using mcp = await connectMcp(info);
  const opened = [];
  const addPhone = async () => {
    const phone = await startPhone(project.port);
    opened.push(phone);
    await mcp.call('connect_app', { adb: phone.address });
    await expect.poll(() => mcp.call('get_screen_state', { device: phone.address }).catch(String)).toContain('Add 0');
    return phone.address;
  };
  try {
    const devices = [await addPhone()];
    const run = (expression) => mcp.call('execute_in_app', { expression, timeoutMs: 300_000, device: devices[0] });

    await scales('read a screen, fibers', 1000, 10_000, async (fibers) => {
      const rows = Math.ceil(fibers / FIBERS_PER_ROW);
      await run(`setRows(${rows})`);
      await expect
        .poll(() => mcp.call('find_components', { pattern: '^Row$', summary: true }))
        .toMatch(new RegExp(`\\b${rows}\\b`));
      return median(7, () => mcp.call('get_screen_state'));
    });
    await run('setRows(5)');

    await scales('capture and search logs', 2000, 20_000, async (count) => {
      const began = performance.now();
      await run(`for (let i = 1; i <= ${count}; i++) console.log('batch ${count} line', i, { i })`);
      await expect.poll(() => mcp.call('search_logs', { text: `batch ${count} line ${count} ` })).toMatch(/^1 line/);
      return performance.now() - began;
    });

    await scales('capture and search requests', 1000, 10_000, async (count) => {
      const began = performance.now();
      await run(
        `for (let i = 0; i < ${count}; i += 50) await Promise.all(Array.from({ length: 50 }, (_, j) => fetch('${project.api.url}/batch-${count}/' + (i + j + 1))))`,
      );
      await expect.poll(() => mcp.call('search_network', { urlPattern: `batch-${count}/${count}` })).toContain('401');
      return performance.now() - began;
    });

    await scales('start, use and stop terminals', 2, 20, (count) =>
      median(3, () =>
        Promise.all(
          range(count).map(async () => {
            const { session_id } = await mcp.json('rc_start', {
              command: 'sh',
              args: ['-c', 'seq 2000; echo the-end; cat'],
            });
            expect(await mcp.json('rc_wait_for', { session_id, pattern: 'the-end' })).toMatchObject({ matched: true });
            await mcp.call('rc_stop', { session_id, remove: true });
          }),
        ),
      ),
    );

    await scales('20 screen reads each, agents', 1, 8, async (count) => {
      const agents = await Promise.all(range(count).map((index) => connectMcp(info, `agent ${index}`)));
      opened.push(...agents);
      const read = async (agent) => {
        for (const _ of range(20)) await agent.call('get_screen_state');
      };
      return median(3, () => Promise.all(agents.map(read)));
    });

    await scales('one tap on each, apps', 1, 8, async (count) => {
      while (devices.length < count) devices.push(await addPhone());
      return median(5, () => Promise.all(devices.map((device) => mcp.call('tap', { device, testID: 'add' }))));
    });

    const memory = residentMb(engine.process.pid);
    record({
      work: 'engine memory after all of these',
      unit: 'MB',
      ours: memory,
      target: `under ${MEMORY_CAP_MB} MB`,
      met: memory < MEMORY_CAP_MB,
    });
  } finally {
    for (const resource of opened) await resource[Symbol.asyncDispose]();
  }
});
