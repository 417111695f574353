// Rebuilds and restarts the engine on save. Its port and token stay, so a connected agent goes on; the page reloads through Vite.
import { spawn } from 'node:child_process';
import { once } from 'node:events';
import { watch } from 'node:fs';
import path from 'node:path';
import { ensureBuild, ROOT } from './setup.js';

const SAVE_BURST_MS = 100;

ensureBuild();
process.chdir(ROOT);
const { createServer } = await import('vite');
const { buildEngine } = await import('./bundles.js');

/** @param {string[]} args */
async function startEngine(args) {
  const child = spawn(process.execPath, [path.join(ROOT, 'dist', 'cli.js'), 'serve', ...args], {
    stdio: ['ignore', 'pipe', 'inherit'],
  });
  const exited = once(child, 'exit');
  const [output] = await Promise.race([once(child.stdout, 'data'), exited]);
  const stop = () => (child.kill(), exited);
  return { stop, banner: String(output), dashboard: /http\S+#\S+/.exec(String(output))?.[0] };
}

let engine = await startEngine([]);
if (!engine.dashboard) process.exit(1);
const { origin, port, hash } = new URL(engine.dashboard);
const page = await createServer({
  server: {
    host: '127.0.0.1',
    proxy: { '/ws': { target: origin, ws: true, changeOrigin: true, rewriteWsOrigin: true } },
  },
});
await page.listen();
console.log(`${engine.banner}\nDashboard with hot reload  ${page.resolvedUrls?.local[0]}${hash}`);

async function restart() {
  // A build that fails has printed why, and leaves the running engine alone.
  if (
    !(await buildEngine().then(
      () => true,
      () => false,
    ))
  )
    return;
  await engine.stop();
  engine = await startEngine(['--port', port]);
  console.log(engine.dashboard ? 'Engine restarted.' : 'The engine did not start; save again to retry.');
}

let restarts = Promise.resolve();
/** @type {NodeJS.Timeout | undefined} */
let burst;
for (const folder of ['main', 'shared']) {
  watch(folder, { recursive: true }, () => {
    clearTimeout(burst);
    burst = setTimeout(() => (restarts = restarts.then(restart)), SAVE_BURST_MS);
  });
}
for (const signal of ['SIGINT', 'SIGTERM']) process.on(signal, () => void engine.stop().then(() => process.exit(0)));
