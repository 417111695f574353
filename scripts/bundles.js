import { execFileSync } from 'node:child_process';
import { mkdirSync, readdirSync, readFileSync, rmSync, writeFileSync } from 'node:fs';
import path from 'node:path';
import { transform } from '@swc/core';
import { build } from 'esbuild';
import { ROOT } from './setup.js';

const DIST = path.join(ROOT, 'dist');

/** The two programs, and each `NAME.worker.ts` as `dist/NAME.worker.js`. */
function entryPoints() {
  const workers = readdirSync(path.join(ROOT, 'main'), { recursive: true, encoding: 'utf8' }).filter((file) =>
    file.endsWith('.worker.ts'),
  );
  return {
    cli: 'main/cli/main.ts',
    desktop: 'main/desktop/main.ts',
    ...Object.fromEntries(workers.map((file) => [path.basename(file, '.ts'), path.join('main', file)])),
  };
}

/** The CommonJS among the bundled packages needs a `require` for Node's own modules. */
const REQUIRE =
  "import { createRequire as requireFor } from 'node:module'; const require = requireFor(import.meta.url);";

/** Hermes runs evaluated code without Babel and without block scope, so the probe goes in as ES5. */
async function buildProbe() {
  const { outputFiles } = await build({
    absWorkingDir: ROOT,
    entryPoints: ['main/probe/index.ts'],
    inject: ['main/probe/originals.ts'],
    bundle: true,
    format: 'iife',
    target: 'es2020',
    write: false,
  });
  const { code } = await transform(outputFiles.map(({ text }) => text).join(''), {
    swcrc: false,
    isModule: false,
    minify: true,
    jsc: { target: 'es5' },
  });
  // The probe is on the stack of each console call. DevTools skips what a source map lists as ignored, and so names the app's line.
  const mappings = code.split('\n').map(() => 'AAAA');
  const map = { version: 3, sources: ['appglass'], mappings: mappings.join(';'), x_google_ignoreList: [0] };
  const lines = [
    // The wrapper keeps SWC's helpers out of the app's globals.
    `(function(){${code}})();`,
    '//# sourceURL=appglass-probe',
    `//# sourceMappingURL=data:application/json;base64,${btoa(JSON.stringify(map))}`,
  ];
  writeFileSync(path.join(DIST, 'probe.js'), `${lines.join('\n')}\n`);
}

export async function buildEngine() {
  rmSync(path.join(DIST, 'chunks'), { recursive: true, force: true });
  mkdirSync(DIST, { recursive: true });
  const { dependencies } = JSON.parse(readFileSync(path.join(ROOT, 'package.json'), 'utf8'));
  /** @type {import('esbuild').BuildOptions} */
  const common = {
    absWorkingDir: ROOT,
    bundle: true,
    platform: 'node',
    target: 'node20',
    // Packages under `devDependencies` are bundled: Node reads one file far faster than the hundreds that they come in.
    external: ['electron', ...Object.keys(dependencies)],
    logLevel: 'warning',
  };
  await Promise.all([
    buildProbe(),
    build({
      ...common,
      entryPoints: entryPoints(),
      outdir: DIST,
      format: 'esm',
      splitting: true,
      banner: { js: REQUIRE },
      chunkNames: 'chunks/[name]-[hash]',
    }),
    // A sandboxed preload must be CommonJS.
    build({ ...common, entryPoints: ['preload/preload.ts'], outfile: path.join(DIST, 'preload.cjs'), format: 'cjs' }),
  ]);
  execFileSync(process.execPath, [path.join(DIST, 'cli.js'), 'store-handshake'], { stdio: 'inherit' });
}
