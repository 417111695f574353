import { once } from 'node:events';
import { readdirSync, readFileSync, statSync } from 'node:fs';
import path from 'node:path';
import { setTimeout as pause } from 'node:timers/promises';
import fc from 'fast-check';
import { expect } from 'vitest';
import { DEFAULT_TIMEOUT_MS } from '../../main/calls/pipeline.ts';
import { TOOLS } from '../../main/features/index.ts';
import { connectMcp, textOf } from '../support/mcp.ts';
import { descendantsOf, openHandles, residentMb, stillRunning } from '../support/processes.ts';
import { FAULTS } from './faults.ts';
import { JOBS } from './work.ts';
import { World } from './world.ts';

const CLIENTS = 4;
/** Time for an answer to travel, on a loaded machine. */
const LATE_MS = 5000;
/** A caller that has just been refused does not try again at once. */
const BACKOFF_MS = 100;
const SPARE_HANDLES = 12;

function deadlineOf(name, args) {
  const tool = TOOLS.find((candidate) => candidate.name === name);
  return tool.timeoutMs?.(tool.input.parse(args)) ?? DEFAULT_TIMEOUT_MS;
}

/** Makes `calls` mixed calls from several clients while every fault strikes `rounds` times, and checks what must hold. */
export async function soak({ calls, rounds, seed }) {
  await using world = await World.start();
  const { pid } = world.engine.process;
  const stats = { calls: 0, failed: 0, slowestMs: 0, faults: 0, memoryMb: [], errors: {} };
  const claims = { log: [], press: [], text: [] };
  const wrong = [];
  const schedule = fc
    .sample(fc.shuffledSubarray(Object.keys(FAULTS), { minLength: Object.keys(FAULTS).length }), {
      seed,
      numRuns: rounds,
    })
    .flat();
  const jobs = fc.sample(fc.constantFrom(...JOBS.flatMap(([weight, job]) => Array(weight).fill(job))), {
    seed,
    numRuns: calls,
    unbiased: true,
  });
  let jobCount = 0;
  let isBreaking = true;

  async function work(name) {
    await using mcp = await connectMcp(world.info, name);
    async function call(tool, args = {}) {
      const began = performance.now();
      const result = await mcp.raw(tool, args);
      const text = textOf(result);
      const tookMs = Math.round(performance.now() - began);
      stats.slowestMs = Math.max(stats.slowestMs, tookMs);
      if (tookMs > deadlineOf(tool, args) + LATE_MS) wrong.push(`${tool} ran past its deadline, for ${tookMs} ms`);
      if (++stats.calls % 200 === 0) stats.memoryMb.push(Math.round(residentMb(pid)));
      world.inspect(tool, text);
      if (!result.isError) return text;
      const { errorCode } = result._meta;
      stats.failed++;
      stats.errors[errorCode] = (stats.errors[errorCode] ?? 0) + 1;
      if (errorCode === 'internal') wrong.push(`${tool}: ${text}`);
      await pause(BACKOFF_MS);
    }
    const expectText = (text, pattern) =>
      text === undefined || pattern.test(text) || wrong.push(`${String(pattern)}: ${text}`);
    while (stats.calls < calls || (isBreaking && stats.calls < 20 * calls)) {
      const n = ++jobCount;
      await jobs[n % jobs.length]({
        call,
        expectText,
        world,
        n,
        claim: (kind, value) => claims[kind].push({ n: value, at: Date.now() }),
      });
    }
  }

  async function breakThings() {
    try {
      for (const [index, name] of schedule.entries()) {
        await expect
          .poll(() => stats.calls, { timeout: 600_000 })
          .toBeGreaterThan((calls * (index + 1)) / (schedule.length + 1));
        await FAULTS[name](world).catch((cause) => Promise.reject(new Error(`No recovery from "${name}"`, { cause })));
        stats.faults++;
      }
    } finally {
      isBreaking = false;
    }
  }

  const handlesBefore = openHandles(pid);
  await Promise.all([breakThings(), ...Array.from({ length: CLIENTS }, (_, index) => work(`agent ${index}`))]);

  expect(world.engine.process.exitCode, world.engine.output).toBeNull();
  expect(wrong.slice(0, 10), 'wrong results').toEqual([]);
  expect(stats.failed, JSON.stringify(stats.errors)).toBeLessThan(stats.calls / 2);
  await world.phoneIsBack();
  await checkClaims(world, claims);
  await expect.poll(() => openHandles(pid), { timeout: 60_000 }).toBeLessThan(handlesBefore + SPARE_HANDLES);
  await checkExit(world);
  return { ...stats, claims: Object.fromEntries(Object.entries(claims).map(([kind, list]) => [kind, list.length])) };
}

async function checkClaims(world, claims) {
  await world.mcp.call('execute_in_app', { device: 'a1', expression: 'console.log("soak-end")' });
  await expect.poll(() => [...world.logs.values()].some(({ message }) => message === 'soak-end')).toBe(true);
  expect(claims.press.length).toBeGreaterThan(0);
  expect(world.witnessed.match(/ledger press/g).length, 'presses that the app felt').toBeGreaterThanOrEqual(
    claims.press.length,
  );
  expect(
    claims.text.filter(({ n }) => !world.witnessed.includes(`ledger typed t${n}.`)),
    'text that never arrived',
  ).toEqual([]);

  const seen = new Map();
  for (const { message, count } of world.logs.values()) {
    const n = Number(/^soak-(\d+)/.exec(message)?.[1]);
    if (n) seen.set(n, (seen.get(n) ?? 0) + count);
  }
  expect(
    [...seen].filter(([, count]) => count > 1),
    'doubled logs',
  ).toEqual([]);
  expect(claims.log.length).toBeGreaterThan(0);
  expect(
    claims.log.filter(({ n }) => !seen.has(n)),
    'lost logs',
  ).toEqual([]);
}

async function checkExit(world) {
  const { process: engine } = world.engine;
  const children = descendantsOf(engine.pid);
  engine.kill('SIGTERM');
  expect(await once(engine, 'exit')).toEqual([0, null]);
  await expect.poll(() => stillRunning(children)).toEqual([]);
  expect(readFileSync(path.join(world.home.path, 'logs', 'appglass.log'), 'utf8')).not.toMatch(/uncaught/i);
  for (const name of readdirSync(world.home.path, { recursive: true })) {
    const file = path.join(world.home.path, name);
    if (statSync(file, { throwIfNoEntry: false })?.isFile()) world.inspect(file, readFileSync(file, 'latin1'));
  }
  world.inspect("the engine's output", world.engine.output);
  expect([...new Set(world.leaks)], 'places that showed the secret').toEqual([]);
}
