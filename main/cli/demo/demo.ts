import { mkdirSync } from 'node:fs';
import path from 'node:path';
import type { DemoState } from '../../../shared/dashboard/live.ts';
import { takeConfig } from '../../base/config.ts';
import { freePort } from '../../base/ports.ts';
import { connectionHelp } from '../connection-help.ts';
import { findOrHostEngine } from '../host.ts';
import { interruptSignal, untilAborted } from '../interrupt.ts';
import { openBrowser, showWindow } from '../window.ts';
import { stageSample, startApi, startMetro, startPhone } from './sample.ts';
import { playSteps, SHOPPING } from './script.ts';

const STEPS = 5;

/** Prints a step. An engine that started the demo for its dashboard is sent it as data. */
function announce(step: number, detail: string): void {
  console.log(`[${step}/${STEPS}] ${detail}`);
  const progress: DemoState = step === STEPS ? { status: 'running' } : { status: 'starting', detail };
  if (process.connected) process.send?.(progress);
}

async function showDemo(once: boolean, signal: AbortSignal): Promise<void> {
  const config = takeConfig();
  const folder = path.join(config.home, 'sample-app');
  const scratch = path.join(config.home, 'metro-cache');

  announce(1, 'Starting the engine');
  await using engine = await findOrHostEngine(config);
  const { info } = engine;
  announce(2, `Preparing the sample app in ${folder}`);
  await stageSample(folder, signal);
  await using _api = await startApi(folder, signal);
  announce(3, 'Starting Metro');
  const port = await freePort();
  mkdirSync(scratch, { recursive: true });
  await using _metro = await startMetro(folder, port, { TMPDIR: scratch, TEMP: scratch, TMP: scratch }, signal);
  announce(4, 'Starting the virtual phone; the first bundle takes up to a minute');
  await using phone = await startPhone(port, [], { XDG_RUNTIME_DIR: config.home }, signal);

  announce(5, `An agent goes shopping. Watch it at ${info.dashboardUrl}`);
  if (!once)
    void showWindow(config, signal).then((shown) => (shown ? undefined : openBrowser(info.dashboardUrl, config)));
  await playSteps(
    info,
    [{ tool: 'connect_app', args: { port, adb: phone.address } }, ...SHOPPING],
    phone.address,
    signal,
  );
  console.log('\nThe agent signed in, filled a cart and checked out.');
  if (once) return;
  console.log(`\n${connectionHelp(info, config.home)}\n\nThe shop keeps running. Press Ctrl-C to stop everything.`);
  await untilAborted(signal);
}

export async function runDemo({ once }: { once: boolean }): Promise<void> {
  const interrupted = interruptSignal();
  await showDemo(once, interrupted).catch((error: unknown) => {
    if (!interrupted.aborted) throw error;
    process.exit(130);
  });
}
