import { execFileSync } from 'node:child_process';
import { writeFileSync } from 'node:fs';
import path from 'node:path';
import { transformSync } from '@swc/core';
import { parse } from 'acorn';
import { buildSync } from 'esbuild';
import { expect, test } from 'vitest';
import { packagePath } from '../../main/base/package.ts';
import { escapeForHermes } from '../../main/runtimes/js/js-thread.ts';
import { lowerToFunction } from '../../main/runtimes/js/lower.ts';
import { readProbeSource } from '../../main/runtimes/js/probe.ts';
import { scratchFolder } from '../support/scratch.ts';

const BINARIES = { linux: 'linux64-bin/hermes', darwin: 'osx-bin/hermes', win32: 'win64-bin/hermes.exe' };

/** Runs the probe and then `script` on the real Hermes VM, and returns each line that it prints as JSON. */
function onHermes(script) {
  using folder = scratchFolder();
  const file = path.join(folder.path, 'run.js');
  writeFileSync(file, `globalThis.__appglassReport = print;\n${readProbeSource()};\n${script}`);
  const output = execFileSync(
    packagePath('node_modules', 'hermes-engine-cli', BINARIES[process.platform]),
    ['-w', file],
    { encoding: 'utf8' },
  );
  return output
    .split('\n')
    .filter(Boolean)
    .map((line) => JSON.parse(line));
}

const runCode = async (code) =>
  `print(__APPGLASS__.call('1', 'run', [${await lowerToFunction(code)}, { id: 'p1', maxChars: 1000 }]));`;

test('the probe is ES5', () => {
  expect(parse(readProbeSource(), { ecmaVersion: 5 }).body).toHaveLength(1);
});

test('the probe loads on Hermes, once, and adds no enumerable global', () => {
  const [first, second, globals] = onHermes(
    `var ask = function () { print(__APPGLASS__.call('1', 'greet', [])); }; ask(); ${readProbeSource()}; ask(); print(JSON.stringify(Object.keys(globalThis)));`,
  );
  expect(second.value.runId).toEqual(first.value.runId);
  expect(first.value.engine).toBe('hermes');
  expect(globals.filter((name) => /^_|APPGLASS/.test(name))).toEqual([]);
});

test('lowered code keeps block scope and classes on a Hermes that has neither', async () => {
  const code =
    'class A { x = 1 }; const fs = []; for (let i = 0; i < 3; i++) fs.push(() => i); [new A().x, ...fs.map((f) => f())]';
  expect(onHermes(await runCode(code))).toMatchObject([{ value: { text: '[1,0,1,2]' } }]);
});

test('any character can be in a name, a string or a pattern on Hermes', async () => {
  const code = escapeForHermes(await runCode('const 𠮷 = "🧭\0"; [{ 𠮷 }.𠮷, /🧭/u.test(𠮷)] // 🧭'));
  expect(onHermes(code)).toMatchObject([{ value: { text: '["🧭\\u0000",true]' } }]);
});

test('an awaited result arrives through the binding', async () => {
  const lines = onHermes(
    `${await runCode('const twice = async (n) => n * 2; await twice(21)')} print(__APPGLASS__.call('7', 'collect', ['p1']));`,
  );
  expect(lines).toMatchObject([{}, { pending: true }, { topic: '7', data: { value: { text: '42' } } }]);
});

test("Redux's actions are told from data that looks like them, on Hermes", () => {
  const [{ text }] = buildSync({
    entryPoints: [packagePath('e2e', 'fixtures', 'hermes', 'dispatches.js')],
    nodePaths: [packagePath('resources', 'sample-app', 'node_modules')],
    define: { 'process.env.NODE_ENV': '"development"' },
    bundle: true,
    write: false,
  }).outputFiles;
  expect(onHermes(transformSync(text, { isModule: false, jsc: { target: 'es5' } }).code)).toEqual(['cart/added']);
});

test('previews mark cycles and run no getter on Hermes', () => {
  const [[{ text }]] = onHermes(
    `var a = { n: BigInt(12), set: new Set([1]), get bad() { throw 1; } }; a.self = a; print(__APPGLASS__.show(a));`,
  );
  expect(text).toBe('{n: 12n, set: Set(1) {1}, bad: [Getter], self: [Circular]}');
});
